// A predator steers for where the nearest prey that it sees is going to be, and claims it once it
// is within catch_radius.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion.h"
#include "engine/sim/senses.h"

namespace flockd {
namespace {

struct Prey {
  double distance = INFINITY;
  uint32_t id = 0;
  Claim::Where where;
  Vec3 offset, velocity;
};

std::vector<Prey> nearestPrey(Batch& batch) {
  std::vector<Prey> best;
  Batch::Values<uint32_t> nearest;
  for (uint32_t population = 0; population < batch.profile.relations.size(); ++population) {
    const Trait<uint32_t>& chases = batch.profile.relations[population].chases;
    if (!chases.used()) continue;
    const Crowd& crowd = batch.scene.populations[population].crowd;
    findNearest(batch, {crowd, batch.profile.traits.perception_radius, &chases}, nearest);
    best.resize(batch.size);
    for (size_t i = 0; i < batch.size; ++i) {
      if (nearest[i] == kNobody) continue;
      const Agent prey = crowd.agents().get(nearest[i]);
      const Vec3 offset = batch.scene.space.offset(batch.placeOf(i), prey.place);
      if (std::pair(length(offset), prey.id) >= std::pair(best[i].distance, best[i].id)) continue;
      best[i] = {
          length(offset), prey.id, {population, nearest[i]}, offset, prey.velocity.as<double>()};
    }
  }
  return best;
}

}  // namespace

void chasePrey(Batch& batch) {
  const std::vector<Prey> nearest = nearestPrey(batch);
  if (nearest.empty()) return;
  batch.clear(batch.urge);
  for (size_t i = 0; i < batch.size; ++i) {
    const Prey& prey = nearest[i];
    if (prey.distance == INFINITY) continue;
    const Species& species = batch.speciesOf(i);
    const double closing_speed = species.max_speed + length(prey.velocity);
    const double lead = closing_speed > 0 ? prey.distance / closing_speed : 0;
    batch.wantToGo(i, prey.offset + prey.velocity * lead, species.chase_weight);
    if (prey.distance < species.catch_radius)
      batch.claims.push_back({Claim::Kind::kCatch, batch.where(i), prey.where, prey.distance});
  }
  steer(batch, &Traits::max_force);
}

}  // namespace flockd
