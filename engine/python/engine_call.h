#pragma once

#include <functional>

namespace flockd {

// Does the work without the GIL. With `gives_way`, a Ctrl-C abandons the work and runs Python's
// handler: what that raises is thrown, and if it raises nothing, the work is called again.
void callEngine(bool gives_way, const std::function<void()>& work);

}  // namespace flockd
