#pragma once

#include <string>

// Lines on standard error, with the time. Any thread may call these.
namespace flockd {

void logInfo(const std::string& message);
void logWarning(const std::string& message);

}  // namespace flockd
