// An agent casts a line look_ahead long. Where it hits at the share s of its length, on a surface
// with the normal n: a += weights.obstacle * (1 - s) * steer(along the surface + (1 - s) * n).
// One that follows a route needs none of this, since its path already goes round.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/geometry.h"
#include "engine/sim/motion.h"
#include "engine/sim/terrain/terrain.h"

namespace flockd {

void noticeSolids(Batch& batch) {
  batch.near_solids.clear();
  const Terrain* terrain = batch.scene.terrain.get();
  if (terrain == nullptr) return;
  for (size_t i = 0; i < batch.size; ++i) {
    if (terrain->mayBeNear(batch.placeOf(i), batch.profile.solid_reach))
      batch.near_solids.push_back(i);
  }
}

void avoidObstacles(Batch& batch) {
  if (batch.near_solids.empty()) return;
  const double farthest = length(batch.scene.space.size());
  batch.clear(batch.urge);
  for (const uint32_t i : batch.near_solids) {
    const Species& species = batch.speciesOf(i);
    if (species.hasRoute()) continue;
    const Vec3 heading = unit(batch.velocityOf(i));
    const std::optional<Hit> hit = batch.scene.terrain->cast(
        batch.pointOf(i), heading * std::min(species.look_ahead, farthest));
    if (!hit) continue;
    const Vec3 slide = slideAlong(heading, hit->normal);
    const Vec3 along = unit(dot(slide, slide) > 1e-12 ? slide : leftOf(heading));
    batch.wantToGo(i, along + hit->normal * (1 - hit->share),
                   species.obstacle_weight * (1 - hit->share));
  }
  steer(batch, &Traits::steering_force);
}

}  // namespace flockd
