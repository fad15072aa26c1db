#pragma once

#include "engine/sim/state/world_state.h"

namespace flockd {

// Puts given agents into an empty scene, with what they were in the ticks before.
// Throws InputError for one that no world could hold.
void admit(Scene& scene, const Agents& agents, Past past);

// For places that a user chose. Throws InputError for one that is unsafe, or in something solid.
void requireFreePlaces(Scene& scene);

}  // namespace flockd
