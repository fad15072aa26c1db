#include "engine/sim/sensing.h"

#include "engine/sim/geometry.h"

namespace flockd {

void remember(Scene& scene) {
  const uint64_t delay = scene.settings.sensing.delay_ticks;
  if (delay == 0) return;
  // The oldest table's memory is used again.
  if (scene.past.size() < delay) scene.past.emplace(scene.past.begin());
  std::ranges::rotate(scene.past, scene.past.begin() + 1);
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

// v' = v + limit((commanded - v) * dt / (dt + smoothing), max_acceleration * dt)
void followWithBody(Batch& batch) {
  const Sensing& sensing = batch.scene.settings.sensing;
  if (sensing.smoothing == 0 && !sensing.max_acceleration) return;
  const double dt = batch.scene.settings.dt, share = dt / (dt + sensing.smoothing);
  const double most = sensing.max_acceleration.value_or(INFINITY) * dt;
  for (size_t i = 0; i < batch.size; ++i) {
    const Vec3 now = batch.velocityOf(i);
    const Vec3 next = now + limited((batch.get(batch.next, i) - now) * share, most);
    // The passes that follow count on max_speed, even for one that started faster.
    Batch::put(batch.next, i, limited(next, batch.speciesOf(i).max_speed));
  }
}

}  // namespace flockd
