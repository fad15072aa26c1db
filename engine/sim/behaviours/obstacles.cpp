// An agent casts a line look_ahead long. Where it hits at the share s of its length, on a surface
// with the normal n: a += weights.obstacle * (1 - s) * steer(along the surface + (1 - s) * n).
// One that follows a route needs none of this, since its path already goes round.
#include <span>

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

namespace {

// Those who may have something on their line. The loop has no branch to mispredict.
size_t listWary(const Batch& batch, Batch::Values<uint32_t>& wary) {
  const Space& space = batch.scene.space;
  const Vec3 quantum = space.quantum(),
             per_length{1 / quantum.x, 1 / quantum.y, quantum.z > 0 ? 1 / quantum.z : 0};
  const double longest = shortestSide(space.size()) / 4;
  const uint32_t range = space.wraps() ? UINT32_MAX : Space::kFarWall;
  size_t count = 0;
  for (const uint32_t i : batch.near_solids) {
    const double half = batch.speciesOf(i).look_ahead / 2, shift = std::min(half, longest);
    const Vec3f velocity = batch.agents.velocityOf(batch.first + i);
    const double scale = shift / std::max(length(velocity), 1e-15F);
    Place middle = batch.placeOf(i);
    const auto along = [&](uint32_t& fraction, double way) {
      const uint32_t moved = fraction + static_cast<int32_t>(way * scale);
      fraction = moved <= range ? moved : way > 0 ? range : 0;
    };
    along(middle[0], velocity.x * per_length.x);
    along(middle[1], velocity.y * per_length.y);
    along(middle[2], velocity.z * per_length.z);
    wary[count] = i;
    count += batch.scene.terrain->mayBeNear(middle, 2.001 * half - shift) ? 1 : 0;
  }
  return count;
}

}  // namespace

void avoidObstacles(Batch& batch) {
  if (batch.near_solids.empty()) return;
  const double farthest = length(batch.scene.space.size());
  Batch::Values<uint32_t> wary;
  batch.clear(batch.urge);
  for (const uint32_t i : std::span(wary.data(), listWary(batch, wary))) {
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
