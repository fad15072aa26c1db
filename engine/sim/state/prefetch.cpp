#include "engine/sim/state/prefetch.h"

#include "engine/sim/state/world_state.h"

namespace flockd {

void prefetch(const WorldState& state, int depth) {
  if (depth == 0) return prefetchBytes(&state, sizeof state);
  if (depth == 1)
    return prefetchBytes(state.populations.data(), state.populations.size() * sizeof(Population));
  // It reads them, since the processor drops some of so many scattered prefetches.
  const auto start_of = [](const char* /*name*/, const auto& column) {
    if (column.empty()) return;
    [[maybe_unused]] const char first = *reinterpret_cast<const volatile char*>(column.data());
  };
  for (const Population& population : state.populations) {
    forEachColumn(start_of, population.grid.agents());
    forEachColumn(start_of, population.grid.back());
    start_of("", population.grid.rowIndex().keys);
    start_of("", population.grid.rowIndex().starts);
  }
}

}  // namespace flockd
