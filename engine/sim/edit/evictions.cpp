#include "engine/sim/edit/evictions.h"

#include <algorithm>

#include "common/error.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/terrain/terrain.h"

namespace flockd {

std::vector<Eviction> planEvictions(Scene& scene, const std::optional<Box>& within) {
  std::vector<Eviction> evictions;
  if (!scene.terrain) return evictions;
  for (Population& population : scene.populations) {
    const Agents& agents = population.crowd.agents();
    const auto examine = [&](uint32_t row) {
      const Place place = agents.placeOf(row);
      if (!scene.terrain->mayBeNear(place, 0)) return;
      stopIfAbandoned();
      if (!scene.terrain->contains(scene.space.point(place))) return;
      const std::optional<Place> free = scene.terrain->freePlaceNear(scene.space.point(place));
      if (!free)
        throw InputError("no_room", "the obstacles leave no free room for agent " +
                                        std::to_string(agents.id[row]));
      evictions.push_back({&population.crowd, row, *free});
    };
    if (within) {
      std::ranges::for_each(population.crowd.rowsIn(scene.space, *within), examine);
    } else {
      for (uint32_t row = 0; row < agents.size(); ++row) examine(row);
    }
  }
  return evictions;
}

void evict(const std::vector<Eviction>& evictions) {
  for (const auto& [crowd, row, place] : evictions) {
    Agent agent = crowd->agents().get(row);
    agent.place = place;
    crowd->edit().set(row, agent);
  }
}

}  // namespace flockd
