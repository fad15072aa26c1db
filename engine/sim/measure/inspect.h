#pragma once

#include "engine/sim/state/world_state.h"

namespace flockd {

// What the next step will work out for one agent. The state must be sorted.
Inspection inspect(const WorldState& state, uint32_t population, size_t row);

}  // namespace flockd
