#pragma once

#include <string>

// Keeps the number of connections within clientLimits(). Any further one is closed at once.
namespace flockd {

// Connections to this endpoint are not subscribers, so they may use the last free slots.
void reserveConnectionsFor(const std::string& control_endpoint);

}  // namespace flockd
