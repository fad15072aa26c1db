// a += weights.party * min(|m| / separation_radius - 1/2, 1) * steer(m), where that is positive,
// and m is the mean offset to the companions within perception_radius.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion.h"
#include "engine/sim/senses.h"

namespace flockd {

void stayWithParty(Batch& batch) {
  if (!batch.profile.has_parties) return;
  const Agents& agents = batch.agents;
  batch.clear(batch.urge);
  listNeighbours(
      batch, {batch.crowd, batch.profile.traits.perception_radius},
      [&](size_t i, std::span<const uint32_t> near) {
        const uint32_t party = agents.party[batch.first + i];
        if (party == 0) return;
        Vec3 sum;
        int companions = 0;
        for (const uint32_t other : near) {
          if (agents.party[other] != party) continue;
          sum += batch.scene.space.offset(batch.placeOf(i), agents.placeOf(other));
          ++companions;
        }
        if (sum == Vec3{}) return;
        const Species& species = batch.speciesOf(i);
        batch.wantToGo(
            i, sum,
            species.party_weight *
                std::clamp(length(sum) / companions / species.separation_radius - 0.5, 0.0, 1.0));
      });
  steer(batch, &Traits::max_force);
}

}  // namespace flockd
