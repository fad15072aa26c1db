// A move that would touch an obstacle slides along it. What is kept is always one straight line
// between two stored positions that was tested and found free, so nobody gets in or through.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/terrain/geometry.h"
#include "engine/sim/terrain/terrain.h"

namespace flockd {
namespace {

constexpr int kMostSlides = 3;

struct Outcome {
  Place place;
  Vec3 velocity;
};

Outcome slide(const Terrain& terrain, const Place& start, Vec3 move, Vec3 velocity, bool rebounds) {
  const Space& space = terrain.space();
  const Vec3 from = space.point(start);
  for (int slides = 0; slides <= kMostSlides; ++slides) {
    const Place end = space.place(from + move);
    move = space.imageNear(space.point(end), from + move) - from;
    const std::optional<Hit> hit = terrain.cast(from, move);
    if (!hit) return {end, velocity};
    move = move * hit->share + slideAlong(move * (1 - hit->share), hit->normal) +
           hit->normal * terrain.coat();
    const Vec3 along = slideAlong(velocity, hit->normal);
    velocity = rebounds ? along * 2 - velocity : along;
  }
  return {start, velocity};
}

}  // namespace

void stopAtSolids(Batch& batch, Agents& back) {
  if (batch.near_solids.empty()) return;
  const Terrain& terrain = *batch.state.terrain;
  const double longest = 4 * length(batch.state.space.size());  // bounds the work on a torus
  const double stride = 1.001 * batch.params.lanes.max_speed.largest * batch.state.settings.dt;
  for (const auto [i, clearance] : batch.near_solids) {
    if (clearance > stride) continue;
    const Vec3 move = batch.moveOf(i, back);
    if (dot(move, move) < longest * longest && !terrain.cast(batch.pointOf(i), move)) continue;
    const size_t row = batch.first + i;
    const Species& species = batch.speciesOf(i);
    const bool rebounds = !species.hasRoute() && species.law != Law::kPedestrian;
    const Outcome outcome = slide(terrain, batch.placeOf(i), limited(move, longest),
                                  back.velocityOf(row).as<double>(), rebounds);
    for (int axis = 0; axis < batch.state.space.dimensions(); ++axis) {
      back.position[axis][row] = outcome.place[axis];
      back.velocity[axis][row] = static_cast<float>(outcome.velocity[axis]) + 0.0F;  // never -0
    }
  }
}

}  // namespace flockd
