#pragma once

#include <string>

#include "common/json_fwd.h"
#include "engine/sim/state/network.h"

// The neural law's weights, to and from JSON: {"layers": [LAYER...], "about": anything}.
namespace flockd {

// Throws an InputError that names `key`.
Network readNetwork(const Json& value, const std::string& key);
Json toJson(const Network& network);

}  // namespace flockd
