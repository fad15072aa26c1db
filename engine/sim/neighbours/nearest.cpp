#include "engine/sim/neighbours/nearest.h"

#include "engine/sim/neighbours/search.h"

namespace flockd {

std::vector<Sighting> sightNearest(Batch& batch, Trait<uint32_t> Relations::*relation,
                                   const Trait<float>& radius, Sight sight) {
  std::vector<Sighting> best;
  Batch::Values<uint32_t> nearest;
  for (uint32_t population = 0; population < batch.profile.relations.size(); ++population) {
    const Trait<uint32_t>& species = batch.profile.relations[population].*relation;
    if (!species.used()) continue;
    const Crowd& crowd = sight == Sight::kTrue ? batch.scene.populations[population].crowd
                                               : batch.scene.perceived(population);
    findNearest(batch, {crowd, radius, &species}, nearest);
    best.resize(batch.size);
    for (size_t i = 0; i < batch.size; ++i) {
      if (nearest[i] == kNobody) continue;
      const Agent other = crowd.agents().get(nearest[i]);
      const Vec3 offset = batch.scene.space.offset(batch.placeOf(i), other.place);
      if (std::pair(length(offset), other.id) >= std::pair(best[i].distance, best[i].id)) continue;
      best[i] = {
          length(offset), other.id, {population, nearest[i]}, offset, other.velocity.as<double>()};
    }
  }
  return best;
}

}  // namespace flockd
