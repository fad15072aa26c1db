#pragma once

#include "engine/sim/lanes/batch.h"

// The passes that move agents. They write the batch's own rows of the back buffer.
namespace flockd {

// Lists the batch's near_solids, and gives each its clearance.
void noticeSolids(Batch& batch);

// Gives the new positions, velocities and energies, after wrapping, bouncing or clamping.
void move(Batch& batch);

// Lets each move that would touch an obstacle slide along it.
void stopAtSolids(Batch& batch);

}  // namespace flockd
