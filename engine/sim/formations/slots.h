#pragma once

#include "engine/sim/state/world_state.h"

namespace flockd {

// Gives the free slots of each formation to the agents that have none, oldest first.
void assignSlots(WorldState& state);

// Under the safety layer, an agent cannot pass between two that hover close together. So it takes
// the slot of the one in its way, which moves on to its own.
void tradeSlots(WorldState& state);

// Before a step: a figure is loose while somebody near it is not yet in.
void findLooseFigures(WorldState& state);

// About how many agents assignSlots() would pair.
size_t agentsToPair(const WorldState& state);

}  // namespace flockd
