#include "engine/sim/events/reappear.h"

#include <algorithm>

#include "engine/sim/edit/placement.h"
#include "engine/sim/state/named_columns.h"

namespace flockd {

void reappear(WorldState& state, std::span<Claim::Where> agents) {
  const auto table_of = [&](Claim::Where where) -> Agents& {
    return state.populations[where.population].grid.edit();
  };
  const auto species_of = [&](Claim::Where where) { return table_of(where).species[where.index]; };
  std::ranges::sort(agents, {},
                    [&](Claim::Where where) { return std::pair(species_of(where), where.index); });
  while (!agents.empty()) {
    const uint32_t species = species_of(agents.front());
    const size_t count = std::ranges::upper_bound(agents, species, {}, species_of) - agents.begin();
    const Agents placed =
        placeAgents(state, {.species = species,
                            .count = std::min(count, kMostIds - state.progress.next_id),
                            .as_many_as_fit = true});
    // The new ids have chosen the places, so others must not get them.
    state.progress.next_id += placed.size();
    for (size_t i = 0; i < placed.size(); ++i) {
      Agent agent = placed.get(i);
      agent.id = table_of(agents[i]).id[agents[i].index];
      agent.party = table_of(agents[i]).get(agents[i].index).party;
      table_of(agents[i]).set(agents[i].index, agent);
      if (Column<float>* placed_at = table_of(agents[i]).find(kPlacedAt))
        (*placed_at)[agents[i].index] = static_cast<float>(state.time());
    }
    agents = agents.subspan(count);
  }
}

}  // namespace flockd
