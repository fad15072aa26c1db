// The states that delayed reports are made from.
#include "engine/sim/sensing.h"

namespace flockd {

void remember(Scene& scene) {
  const uint64_t delay = scene.settings.sensing.delay_ticks;
  if (delay == 0) return;
  // The oldest table's memory is used again.
  if (scene.past.size() < delay) scene.past.emplace(scene.past.begin());
  std::rotate(scene.past.begin(), scene.past.begin() + 1, scene.past.end());
  Agents& present = scene.past.back();
  present.resize(0, {});
  for (const Population& population : scene.populations) present.append(population.crowd.agents());
  present.resize(present.size(), {.depth = scene.columns.depth});  // all that a report carries
}

std::vector<Agents> translatedPast(const Scene& from, std::span<const uint32_t> species,
                                   const Scene& to) {
  std::vector<Agents> past;
  const size_t kept = std::min<size_t>(from.past.size(), to.settings.sensing.delay_ticks);
  for (const Agents& old : std::span(from.past).last(kept)) {
    Agents& table = past.emplace_back(old);
    std::vector<uint32_t> gone;
    for (uint32_t row = 0; row < old.size(); ++row) {
      Agent agent = old.get(row);
      agent.species = species[agent.species];
      if (agent.species >= to.settings.species.size()) gone.push_back(row);
      if (from.space != to.space) agent.place = to.space.place(from.space.point(agent.place));
      table.set(row, agent);
    }
    table.erase(gone);
  }
  return past;
}

}  // namespace flockd
