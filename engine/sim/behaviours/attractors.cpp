// pull = sum(strength * (1 - d / radius) * o / d), over the attractors whose radius an agent is in.
// a += weights.attractor * |pull| * steer(pull)
#include <utility>

#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion.h"

namespace flockd {

void feelAttractors(Batch& batch) {
  const Space& space = batch.scene.space;
  // Sorted agents are in order across the rows, so this axis rules out most of them.
  const int across = batch.profile.layout.axes()[space.dimensions() - 1];
  const uint32_t* positions = &batch.agents.position[across][batch.first];
  bool pulled = false;
  for (const Attractor& attractor : batch.scene.settings.scenery.attractors) {
    const Place place = space.place(attractor.position);
    const uint64_t reach = space.reach(across, attractor.radius);
    for (size_t i = 0; i < batch.size; ++i) {
      if (static_cast<uint32_t>(positions[i] - place[across] + reach) > 2 * reach) continue;
      const Vec3 offset = space.offset(batch.placeOf(i), place);
      if (dot(offset, offset) >= attractor.radius * attractor.radius) continue;
      if (!std::exchange(pulled, true)) batch.clear(batch.wish);
      const double pull = attractor.strength * (1 - length(offset) / attractor.radius);
      Batch::put(batch.wish, i, batch.get(batch.wish, i) + unit(offset) * pull);
    }
  }
  if (!pulled) return;
  batch.clear(batch.urge);
  for (size_t i = 0; i < batch.size; ++i) {
    batch.urge[i] =
        static_cast<float>(length(batch.get(batch.wish, i)) * batch.speciesOf(i).attractor_weight);
  }
  steer(batch, &Traits::max_force);
}

}  // namespace flockd
