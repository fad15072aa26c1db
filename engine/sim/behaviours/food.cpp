// a += weights.food * (2 - energy) * steer(o), for the nearest food seen within food_radius.
// Within catch_radius an agent claims a bite. One with no room for half a bite ignores food.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion/motion.h"
#include "engine/sim/neighbours/search.h"

namespace flockd {

void seekFood(Batch& batch) {
  const AgentGrid& food = batch.state.food.grid;
  if (food.size() == 0 || !batch.params.lanes.food_radius.used()) return;
  Batch::Values<uint32_t> nearest;
  findNearest(batch, {food, batch.params.lanes.food_radius}, nearest);
  batch.clear(batch.urge);
  for (size_t i = 0; i < batch.size; ++i) {
    if (nearest[i] == kNobody) continue;
    const Species& species = batch.speciesOf(i);
    const Vec3 offset =
        batch.state.space.offset(batch.placeOf(i), food.agents().placeOf(nearest[i]));
    const double energy = batch.agents.energy.empty() ? 1 : batch.agents.energy[batch.first + i];
    if (species.energy_use > 0 && 1 - energy < species.food_energy / 2) continue;
    batch.wantToGo(i, offset, species.food_weight * (2 - energy));
    if (length(offset) >= species.catch_radius) continue;
    batch.claims.push_back({Claim::Kind::kEat,
                            batch.where(i),
                            {.index = food.agents().id[nearest[i]]},
                            length(offset)});
  }
  steer(batch, &LaneParams::max_force);
}

}  // namespace flockd
