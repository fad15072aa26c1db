#pragma once

#include "engine/sim/state/world_state.h"

namespace flockd {

// Gives the free slots of each formation to the agents that have none, oldest first.
void assignSlots(Scene& scene);

size_t agentsWithoutSlots(const Scene& scene);

}  // namespace flockd
