#pragma once

#include "engine/sim/actions/actions.h"
#include "engine/sim/state/world_state.h"

namespace flockd {

// What a step does with each batch of a population. `inspect` walks the same table.
PassTable passesFor(const Model& model, const PopulationParams& population);

// One tick. If it is abandoned or memory is short, it throws and the state is as it was.
void step(WorldState& state, const Actions* actions);

}  // namespace flockd
