// An agent casts a line look_ahead long. Where it hits at the share s of its length, on a surface
// with the normal n: a += weights.obstacle * (1 - s) * steer(along the surface + (1 - s) * n).
// One that follows a route needs none of this, since its path already goes round.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/geometry.h"
#include "engine/sim/motion.h"
#include "engine/sim/terrain/terrain.h"

namespace flockd {

void noticeSolids(Batch& batch) {
  const Terrain* terrain = batch.scene.terrain.get();
  if (terrain == nullptr) return;
  terrain->listNear(batch.agents, batch.first, batch.size, batch.profile.solid_reach,
                    batch.near_solids);
}

void avoidObstacles(Batch& batch) {
  if (batch.near_solids.empty()) return;
  const Terrain& terrain = *batch.scene.terrain;
  const double farthest = length(batch.scene.space.size());
  batch.clear(batch.urge);
  for (const uint32_t i : batch.near_solids) {
    const Species& species = batch.speciesOf(i);
    if (species.hasRoute()) continue;
    const Vec3 heading = unit(batch.velocityOf(i)), point = batch.pointOf(i);
    const double ahead = std::min(species.look_ahead, farthest);
    const Vec3 middle = point + heading * (ahead / 2);
    if (batch.scene.space.contains(middle) &&
        !terrain.mayBeNear(batch.scene.space.place(middle), ahead / 2))
      continue;
    const std::optional<Hit> hit = terrain.cast(point, heading * ahead);
    if (!hit) continue;
    const Vec3 slide = slideAlong(heading, hit->normal);
    const Vec3 along = unit(dot(slide, slide) > 1e-12 ? slide : leftOf(heading));
    batch.wantToGo(i, along + hit->normal * (1 - hit->share),
                   species.obstacle_weight * (1 - hit->share));
  }
  steer(batch, &Traits::steering_force);
}

}  // namespace flockd
