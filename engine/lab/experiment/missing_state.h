#pragma once

#include <string>
#include <vector>

#include "common/json_fwd.h"
#include "engine/sim/world.h"

namespace flockd {

// Lists the state that affects how a run continues, but that a state file does not hold. `world`
// was started from the file's agents. The list is empty if the run continues exactly.
std::vector<std::string> missingState(const Json& scenario, const Agents& read, const World& world);

}  // namespace flockd
