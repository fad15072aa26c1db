#pragma once

#include "engine/sim/state/world_state.h"

namespace flockd {

// Gives the free slots of each formation to the agents that have none, oldest first.
void assignSlots(WorldState& state);

size_t agentsWithoutSlots(const WorldState& state);

}  // namespace flockd
