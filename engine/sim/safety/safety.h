#pragma once

#include "engine/sim/lanes/batch.h"

// The safety layer. It comes after all steering, and works on true positions.
namespace flockd {

// Corrects each move in the back buffer that would come too close to another agent, leave the
// fence, or touch a no-fly zone, an obstacle or a wall.
void keepSafe(Batch& batch);

// Throws an InputError that names the agents which are where the safety layer would not let them.
void requireSafe(WorldState& state);

}  // namespace flockd
