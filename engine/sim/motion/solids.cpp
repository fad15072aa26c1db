// A move that would touch an obstacle slides along it. What is kept is always one straight line
// between two stored positions that was tested and found free, so nobody gets in or through.
#include "engine/sim/motion/motion.h"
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

void noticeSolids(Batch& batch) {
  static_assert(Batch::kCapacity <= Terrain::kMostListed);
  if (batch.params.law->has_body) batch.fill(batch.clearance, INFINITY);
  if (batch.world.terrain == nullptr) return;
  batch.world.terrain->listNear(batch.agents, batch.first, {batch.clearance.data(), batch.size},
                                batch.params.solid_reach, batch.scratch.near_solids);
}

void stopAtSolids(Batch& batch) {
  Agents& back = *batch.back;
  const Terrain& terrain = *batch.state.model->terrain;
  const double longest = 4 * length(batch.world.space.size());  // bounds the work on a torus
  const double stride =
      1.001 * batch.params[&SpeciesNumbers::max_speed].largest * batch.state.model->settings.dt;
  for (const uint32_t i : batch.scratch.near_solids) {
    if (batch.clearance[i] > stride) continue;
    const Vec3 move = batch.moveOf(i);
    if (dot(move, move) < longest * longest && !terrain.cast(batch.pointOf(i), move)) continue;
    const size_t row = batch.first + i;
    const SpeciesParams& species = batch.speciesOf(i);
    const bool rebounds = !species.has_route && !species.law->has_body;
    const Outcome outcome = slide(terrain, batch.placeOf(i), limited(move, longest),
                                  back.velocityOf(row).as<double>(), rebounds);
    for (int axis = 0; axis < batch.world.space.dimensions(); ++axis) {
      back.position[axis][row] = outcome.place[axis];
      back.velocity[axis][row] = static_cast<float>(outcome.velocity[axis]) + 0.0F;  // never -0
    }
  }
}

}  // namespace flockd
