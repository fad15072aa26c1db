#pragma once

#include "engine/sim/lanes/batch.h"

// Each behaviour is a pass over a batch that adds to the next velocities, in a file of its own.
// It returns at once where no species uses it.
namespace flockd {

void holdFormation(Batch& batch);
void chasePrey(Batch& batch);
void fleePredators(Batch& batch);
void feelAttractors(Batch& batch);
void seekFood(Batch& batch);
void returnHome(Batch& batch);
void holdCourse(Batch& batch);
void stayWithParty(Batch& batch);
void followRoute(Batch& batch);
void avoidObstacles(Batch& batch);

// Lists the batch's near_solids.
void noticeSolids(Batch& batch);

// These two come after the move, which they find in the back buffer.
void stopAtSolids(Batch& batch, Agents& back);
void claimArrivals(Batch& batch, const Agents& back);

}  // namespace flockd
