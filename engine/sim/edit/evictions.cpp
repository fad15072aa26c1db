#include "engine/sim/edit/evictions.h"

#include <algorithm>

#include "common/error.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/terrain/terrain.h"

namespace flockd {

std::vector<Eviction> planEvictions(WorldState& state, const std::optional<Box>& within) {
  std::vector<Eviction> evictions;
  if (!state.model->terrain) return evictions;
  for (Population& population : state.populations) {
    const Agents& agents = population.grid.agents();
    const auto examine = [&](uint32_t row) {
      const Place place = agents.placeOf(row);
      if (!state.model->terrain->mayBeNear(place, 0)) return;
      stopIfAbandoned();
      if (!state.model->terrain->contains(state.model->space.point(place))) return;
      const std::optional<Place> free =
          state.model->terrain->freePlaceNear(state.model->space.point(place));
      if (!free)
        throw InputError("no_room", "the obstacles leave no free room for agent " +
                                        std::to_string(agents.id[row]));
      evictions.push_back({&population.grid, row, *free});
    };
    if (within) {
      std::ranges::for_each(population.grid.rowsIn(state.model->space, *within), examine);
    } else {
      for (uint32_t row = 0; row < agents.size(); ++row) examine(row);
    }
  }
  return evictions;
}

void evict(const std::vector<Eviction>& evictions) {
  for (const auto& [grid, row, place] : evictions) {
    Agent agent = grid->agents().get(row);
    agent.place = place;
    grid->edit().set(row, agent);
  }
}

}  // namespace flockd
