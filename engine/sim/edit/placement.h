#pragma once

#include "engine/sim/state/world_state.h"

namespace flockd {

// New agents with ids from the state's next one on. They are clear of obstacles, people are clear
// of each other, and each has a path to its goal if the region has such places.
// The state is not changed. Throws InputError if there is no room.
Agents placeAgents(const WorldState& state, const Spawn& spawn);

}  // namespace flockd
