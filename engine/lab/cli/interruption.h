#pragma once

#include <atomic>

namespace flockd {

// From the first call on, Ctrl-C or SIGTERM sets this flag, and a second one ends the program.
std::atomic<bool>& interruption();

}  // namespace flockd
