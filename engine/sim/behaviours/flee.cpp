// a += weights.flee * steer(sum(-o / d^2)), over the predators seen within flee_radius.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion/motion.h"
#include "engine/sim/neighbours/search.h"

namespace flockd {

void fleePredators(Batch& batch) {
  const std::vector<Relations>& relations = batch.params.relations;
  if (std::ranges::none_of(relations, [](const Relations& with) { return with.flees.used(); }))
    return;
  batch.clear(batch.wish);
  bool threatened = false;
  for (size_t population = 0; population < relations.size(); ++population) {
    if (!relations[population].flees.used()) continue;
    const AgentGrid& predators = batch.state.perceived(population);
    threatened |= wishAwayFrom(
        batch, {predators, batch.params.lanes.flee_radius, &relations[population].flees});
  }
  if (!threatened) return;
  batch.clear(batch.urge);
  for (size_t i = 0; i < batch.size; ++i) {
    if (batch.get(batch.wish, i) != Vec3{})
      batch.urge[i] = static_cast<float>(batch.speciesOf(i).flee_weight);
  }
  steer(batch, &LaneParams::max_force);
}

}  // namespace flockd
