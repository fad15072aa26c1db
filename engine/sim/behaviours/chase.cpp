// A predator steers for where the nearest prey that it sees is going to be, and claims it once it
// is within catch_radius.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion/motion.h"
#include "engine/sim/neighbours/nearest.h"

namespace flockd {

void chasePrey(Batch& batch) {
  const PerSpecies<float>& radius = batch.params.lanes.perception_radius;
  std::vector<Nearest> nearest =
      findNearestRelated(batch, &Relations::chases, radius, Sight::kPerceived);
  if (nearest.empty()) return;
  batch.clear(batch.urge);
  for (size_t i = 0; i < batch.size; ++i) {
    const Nearest& prey = nearest[i];
    if (prey.distance == INFINITY) continue;
    const Species& species = batch.speciesOf(i);
    const double closing_speed = species.max_speed + length(prey.velocity);
    const double lead = closing_speed > 0 ? prey.distance / closing_speed : 0;
    batch.wantToGo(i, prey.offset + prey.velocity * lead, species.chase_weight);
  }
  steer(batch, &LaneParams::max_force);

  // A report cannot be caught.
  if (batch.state.settings.sensing.goesByReports())
    nearest = findNearestRelated(batch, &Relations::chases, radius, Sight::kTrue);
  for (size_t i = 0; i < batch.size; ++i) {
    const Nearest& prey = nearest[i];
    if (prey.distance < batch.speciesOf(i).catch_radius)
      batch.claims.push_back({Claim::Kind::kCatch, batch.where(i), prey.where, prey.distance});
  }
}

}  // namespace flockd
