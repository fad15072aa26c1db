#include "engine/sim/evictions.h"

#include "common/error.h"
#include "engine/sim/terrain/terrain.h"

namespace flockd {

std::vector<Eviction> planEvictions(Scene& scene) {
  std::vector<Eviction> evictions;
  for (Population& population : scene.populations) {
    const Agents& agents = population.crowd.agents();
    for (uint32_t row = 0; row < agents.size() && scene.terrain; ++row) {
      const Place place = agents.placeOf(row);
      if (!scene.terrain->mayBeNear(place, 0) || !scene.terrain->contains(scene.space.point(place)))
        continue;
      const std::optional<Place> free = scene.terrain->freePlaceNear(scene.space.point(place));
      if (!free)
        throw InputError("no_room", "the obstacles leave no free room for agent " +
                                        std::to_string(agents.id[row]));
      evictions.push_back({&population.crowd, row, *free});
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
