#pragma once

#include "engine/sim/lanes/batch.h"

// The safety layer. It comes after all steering, and works on true positions.
namespace flockd {

// Before the move: brings the next velocities within the limits on speed, climb and acceleration.
void keepWithinBodyLimits(Batch& batch);

// Corrects each move in the back buffer after which the agent could not stop clear of the others,
// inside the fence, and outside no-fly zones, obstacles and walls.
void keepSafe(Batch& batch);

double topSpeedIn(const Agents& agents);
double topSpeedIn(const WorldState& state);

// Throws an InputError that names the agents which are where the safety layer would not let them.
void requireSafe(WorldState& state);

// As in "agents 3, 4 and 12 more".
std::string nameAll(std::string_view noun, std::vector<uint32_t> numbers);

}  // namespace flockd
