#pragma once

#include <string>

// Keeps the process's connections within clientLimits(): one past them is closed at once.
namespace flockd {

// Connections at this endpoint are not subscribers, and may take the last places.
void reserveConnectionsFor(const std::string& control_endpoint);

}  // namespace flockd
