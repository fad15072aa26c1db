#pragma once

#include <vector>

#include "engine/sim/state/world_state.h"

namespace flockd {

// Gives a state new settings, and keeps its agents and its seed. Species are matched by name, and
// those of one that is gone go too. Agents under an obstacle are moved out. Each species in
// `recounted` gains agents, or loses its newest, until it has its `count`. With safety on nobody is
// moved, and what would put an agent at fault is refused. Throws InputError, and then nothing has
// changed.
void rearrange(WorldState& state, Settings settings, const std::vector<uint32_t>& recounted);

}  // namespace flockd
