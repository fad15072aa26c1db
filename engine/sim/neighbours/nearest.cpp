#include "engine/sim/neighbours/nearest.h"

#include "engine/sim/neighbours/search.h"

namespace flockd {

std::vector<Nearest> findNearestRelated(Batch& batch, PerSpecies<uint32_t> Relations::*relation,
                                        const PerSpecies<float>& radius, Sight sight) {
  std::vector<Nearest> best;
  Batch::Values<uint32_t> nearest;
  for (uint32_t population = 0; population < batch.params.relations.size(); ++population) {
    const PerSpecies<uint32_t>& species = batch.params.relations[population].*relation;
    if (!species.used()) continue;
    const AgentGrid& grid = sight == Sight::kTrue ? batch.state.populations[population].grid
                                                  : batch.state.perceived(population);
    findNearest(batch, {grid, radius, &species}, nearest);
    best.resize(batch.size);
    for (size_t i = 0; i < batch.size; ++i) {
      if (nearest[i] == kNobody) continue;
      const Agent other = grid.agents().get(nearest[i]);
      const Vec3 offset = batch.state.space.offset(batch.placeOf(i), other.place);
      if (std::pair(length(offset), other.id) >= std::pair(best[i].distance, best[i].id)) continue;
      best[i] = {
          length(offset), other.id, {population, nearest[i]}, offset, other.velocity.as<double>()};
    }
  }
  return best;
}

}  // namespace flockd
