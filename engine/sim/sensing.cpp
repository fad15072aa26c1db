// Every agent sends one report a tick, and all hear it alike: its position and velocity of
// delay_ticks ago, the position with an error. A lost report leaves its sender unseen for a tick.
#include "engine/sim/sensing.h"

#include "engine/sim/chance.h"
#include "engine/sim/geometry.h"

namespace flockd {
namespace {

// Columns that no report carries are left out.
Agents presentOf(const Scene& scene) {
  Agents present;
  for (const Population& population : scene.populations) present.append(population.crowd.agents());
  present.resize(present.size(), {.depth = scene.columns.depth});
  return present;
}

Random randomFor(const Scene& scene, Purpose purpose, uint32_t sender) {
  return randomFor(scene.settings.seed, purpose, scene.progress.tick, sender);
}

void blur(const Scene& scene, Agents& reports) {
  const double error = scene.settings.sensing.position_error;
  inParallel(error > 0 ? reports.size() : 0, 1024, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      Random random = randomFor(scene, Purpose::kReportError, reports.id[row]);
      for (int axis = 0; axis < scene.space.dimensions(); ++axis) {
        uint32_t& fraction = reports.position[axis][row];
        fraction = scene.space.fraction(
            axis, scene.space.coordinate(axis, fraction) + error * random.normal());
      }
    }
  });
}

void hear(const Scene& scene, const Agents& sent, uint32_t population, Agents& heard) {
  const double loss = scene.settings.sensing.loss;
  std::vector<uint32_t> unheard;
  for (uint32_t row = 0; row < sent.size(); ++row) {
    if (scene.memberships[sent.species[row]].population != population ||
        (loss > 0 && randomFor(scene, Purpose::kReportLoss, sent.id[row]).uniform() < loss))
      unheard.push_back(row);
  }
  heard = sent;
  heard.erase(unheard);
  blur(scene, heard);
}

}  // namespace

void gatherReports(Scene& scene) {
  if (!scene.settings.sensing.goesByReports()) return;
  const Agents present = scene.past.empty() ? presentOf(scene) : Agents();
  scene.reports.resize(scene.populations.size());
  for (uint32_t population = 0; population < scene.populations.size(); ++population) {
    Crowd& reports = scene.reports[population];
    hear(scene, scene.past.empty() ? present : scene.past.front(), population, reports.edit());
    reports.sort(scene.populations[population].profile.layout);
  }
}

void remember(Scene& scene) {
  const uint64_t delay = scene.settings.sensing.delay_ticks;
  if (delay == 0) return;
  if (scene.past.size() == delay) scene.past.erase(scene.past.begin());
  scene.past.push_back(presentOf(scene));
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
