// a += weights.home * min(d / home_radius - 1, 1) * steer(o), when farther from home than
// home_radius.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion/motion.h"

namespace flockd {

void returnHome(Batch& batch) {
  if (!batch.params.has_homes) return;
  batch.clear(batch.urge);
  for (size_t i = 0; i < batch.size; ++i) {
    const Species& species = batch.speciesOf(i);
    if (!species.home) continue;
    const Vec3 point = batch.pointOf(i),
               way = batch.state.space.imageNear(*species.home, point) - point;
    if (dot(way, way) <= species.home_radius * species.home_radius) continue;
    batch.wantToGo(i, way,
                   species.home_weight * std::min(length(way) / species.home_radius - 1, 1.0));
  }
  steer(batch, &LaneParams::max_force);
}

}  // namespace flockd
