#pragma once

#include <span>

#include "engine/sim/state/world_state.h"

namespace flockd {

// Places these agents anew, as their species starts. One for which there is no room stays.
void reappear(WorldState& state, std::span<Claim::Where> agents);

}  // namespace flockd
