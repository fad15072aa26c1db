#pragma once

#include <optional>
#include <vector>

#include "engine/sim/state/world_state.h"

namespace flockd {

// An agent that is inside something solid, and the free place that it can go to.
struct Eviction {
  AgentGrid* grid;
  uint32_t row;
  Place place;
};

// Changes nothing. Throws InputError if one has nowhere to go.
std::vector<Eviction> planEvictions(WorldState& state, const std::optional<Box>& within = {});

void evict(const std::vector<Eviction>& evictions);

}  // namespace flockd
