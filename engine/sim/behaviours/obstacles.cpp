// An agent casts a line look_ahead long. Where it hits at the share s of its length, on a surface
// with the normal n: a += weights.obstacle * (1 - s) * steer(along the surface + (1 - s) * n).
// One that follows a route needs none of this, since its path already goes round.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion/motion.h"
#include "engine/sim/terrain/geometry.h"
#include "engine/sim/terrain/terrain.h"

namespace flockd {

void noticeSolids(Batch& batch) {
  const Terrain* terrain = batch.state.terrain.get();
  if (terrain == nullptr) return;
  terrain->listNear(batch.agents, batch.first, batch.size, batch.params.solid_reach,
                    batch.near_solids);
}

void avoidObstacles(Batch& batch) {
  const auto has_route = [&](uint32_t kind) {
    return batch.state.settings.species[kind].hasRoute();
  };
  if (batch.near_solids.empty() || std::ranges::all_of(batch.params.species, has_route)) return;
  const double farthest = length(batch.state.space.size());
  batch.clear(batch.urge);
  findHeadings(batch, batch.wish);
  for (const auto [i, clearance] : batch.near_solids) {
    const Species& species = batch.speciesOf(i);
    if (species.hasRoute() || clearance > species.look_ahead) continue;
    const Vec3 heading = batch.get(batch.wish, i);
    const std::optional<Hit> hit = batch.state.terrain->cast(
        batch.pointOf(i), heading * std::min(species.look_ahead, farthest));
    if (!hit) continue;
    const Vec3 slide = slideAlong(heading, hit->normal);
    const Vec3 along = unit(dot(slide, slide) > 1e-12 ? slide : leftOf(heading));
    batch.wantToGo(i, along + hit->normal * (1 - hit->share),
                   species.obstacle_weight * (1 - hit->share));
  }
  steer(batch, &LaneParams::steering_force);
}

}  // namespace flockd
