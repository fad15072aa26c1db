// A predator steers for where the nearest prey that it sees is going to be, and claims it once it
// is within catch_radius.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion/motion.h"
#include "engine/sim/neighbours/nearest.h"

namespace flockd {

void chasePrey(Batch& batch) {
  const Trait<float>& radius = batch.profile.traits.perception_radius;
  std::vector<Sighting> nearest =
      sightNearest(batch, &Relations::chases, radius, Sight::kPerceived);
  if (nearest.empty()) return;
  batch.clear(batch.urge);
  for (size_t i = 0; i < batch.size; ++i) {
    const Sighting& prey = nearest[i];
    if (prey.distance == INFINITY) continue;
    const Species& species = batch.speciesOf(i);
    const double closing_speed = species.max_speed + length(prey.velocity);
    const double lead = closing_speed > 0 ? prey.distance / closing_speed : 0;
    batch.wantToGo(i, prey.offset + prey.velocity * lead, species.chase_weight);
  }
  steer(batch, &Traits::max_force);

  // A report cannot be caught.
  if (batch.scene.settings.sensing.goesByReports())
    nearest = sightNearest(batch, &Relations::chases, radius, Sight::kTrue);
  for (size_t i = 0; i < batch.size; ++i) {
    const Sighting& prey = nearest[i];
    if (prey.distance < batch.speciesOf(i).catch_radius)
      batch.claims.push_back({Claim::Kind::kCatch, batch.where(i), prey.where, prey.distance});
  }
}

}  // namespace flockd
