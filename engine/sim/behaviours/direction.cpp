// a += weights.direction * steer(direction)
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion/motion.h"

namespace flockd {

void holdCourse(Batch& batch) {
  if (!batch.params.has_directions) return;
  batch.clear(batch.urge);
  for (size_t i = 0; i < batch.size; ++i) {
    const Species& species = batch.speciesOf(i);
    if (species.direction) batch.wantToGo(i, *species.direction, species.direction_weight);
  }
  steer(batch, &LaneParams::max_force);
}

}  // namespace flockd
