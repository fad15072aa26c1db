#pragma once

#include <chrono>

namespace flockd::viewer {

// Seconds on a steady clock.
inline double secondsNow() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace flockd::viewer
