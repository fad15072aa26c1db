#pragma once

#include "engine/sim/actions/actions.h"

namespace flockd {

// A pass after the move, in a step of a task. It claims how far each agent has come towards its
// goal.
void claimProgress(Batch& batch);

// Fills in the actions' rewards from the earnings of the tick that has just been settled.
void payRewards(const WorldState& state, const Actions& actions);

}  // namespace flockd
