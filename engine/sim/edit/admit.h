#pragma once

#include "engine/sim/state/world_state.h"

namespace flockd {

// Puts given agents into an empty state, with what they were in the ticks before.
// Throws InputError for one that no world could hold.
void admit(WorldState& state, const Agents& agents, Past past);

// For places that a user chose. Throws InputError for one that is unsafe, or in something solid.
void requireFreePlaces(WorldState& state);

}  // namespace flockd
