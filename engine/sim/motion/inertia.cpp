// v' = v + limit((commanded - v) * dt / (dt + smoothing), max_acceleration * dt)
#include "engine/sim/sensing/sensing.h"
#include "engine/sim/terrain/geometry.h"

namespace flockd {

void followWithBody(Batch& batch) {
  const Sensing& sensing = batch.state.settings.sensing;
  if (sensing.smoothing == 0 && !sensing.max_acceleration) return;
  const double dt = batch.state.settings.dt, share = dt / (dt + sensing.smoothing);
  const double most = sensing.max_acceleration.value_or(INFINITY) * dt;
  for (size_t i = 0; i < batch.size; ++i) {
    const Vec3 now = batch.velocityOf(i);
    const Vec3 next = now + limited((batch.get(batch.next, i) - now) * share, most);
    // The passes that follow count on max_speed, even for one that started faster.
    Batch::put(batch.next, i, limited(next, batch.speciesOf(i).max_speed));
  }
}

}  // namespace flockd
