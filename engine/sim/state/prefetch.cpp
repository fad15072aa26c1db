#include "engine/sim/state/prefetch.h"

#include "engine/sim/state/world_state.h"

namespace flockd {

void prefetch(const WorldState& state, int depth) {
  if (depth == 0) return prefetchBytes(&state, sizeof state);
  if (depth == 1)
    return prefetchBytes(state.populations.data(), state.populations.size() * sizeof(Population));
  const auto start_of = [](const char* /*name*/, const auto& column) {
    if (!column.empty()) prefetchBytes(column.data(), 1);
  };
  for (const Population& population : state.populations) {
    forEachColumn(start_of, population.grid.agents());
    forEachColumn(start_of, population.grid.back());
    start_of("", population.grid.rowIndex().keys);
    start_of("", population.grid.rowIndex().starts);
  }
}

}  // namespace flockd
