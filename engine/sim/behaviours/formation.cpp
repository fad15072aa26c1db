// In place of flocking, an agent flies straight to its slot and slows down in time to stop there:
//   wanted speed = min(max_speed, sqrt(a * d), d / (2 dt + 4 smoothing))
// where a is the most that it can accelerate.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/terrain/geometry.h"

namespace flockd {

void holdFormation(Batch& batch) {
  if (!batch.params.has_formations) return;
  const Settings& settings = batch.state.settings;
  const double settling = 2 * settings.dt + 4 * settings.sensing.smoothing;
  for (size_t i = 0; i < batch.size; ++i) {
    const Species& species = batch.speciesOf(i);
    const Vec3* slot = species.slot(batch.agents.waypoint[batch.first + i]);
    if (slot == nullptr) continue;
    const Vec3 point = batch.pointOf(i), way = batch.state.space.imageNear(*slot, point) - point;
    const double braking =
        std::min(species.steering_force, settings.sensing.max_acceleration.value_or(INFINITY));
    const Vec3 wanted =
        limited(way / settling, std::min(species.max_speed, std::sqrt(braking * length(way))));
    const Vec3 now = batch.velocityOf(i);
    Batch::put(batch.next, i, now + limited(wanted - now, species.steering_force * settings.dt));
  }
}

}  // namespace flockd
