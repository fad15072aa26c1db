#pragma once

#include "engine/sim/state/world_state.h"

// A state may hold very many obstacles and food. These add one as rearrange() would, but in a time
// that does not grow with their number. They throw InputError, and then nothing has changed.
namespace flockd {

void append(WorldState& state, const Obstacle& obstacle);
void append(WorldState& state, const Food& food);

}  // namespace flockd
