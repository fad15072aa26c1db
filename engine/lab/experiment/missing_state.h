#pragma once

#include <string>
#include <vector>

#include "common/json_fwd.h"
#include "engine/sim/world.h"

namespace flockd {

// What a run has at its tick, besides the agents of a state file, that bears on how it goes on.
// `world` was started from those agents. Empty if it goes on as if it had never stopped.
std::vector<std::string> missingState(const Json& scenario, const Agents& read, const World& world);

}  // namespace flockd
