#include "engine/sim/measure/inspect.h"

#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/neighbours/search.h"
#include "engine/sim/step.h"

namespace flockd {
namespace {

// Decides from one rule's sum alone.
Vec3 changeByRule(Batch& batch, const LawPasses& law, Batch::Vectors Batch::*kept) {
  law.perceive(batch);
  for (const auto sum : {&Batch::away, &Batch::heading, &Batch::centre}) {
    if (sum != kept) batch.clear(batch.*sum);
  }
  if (kept != &Batch::heading) batch.clear(batch.heading_count);
  law.decide(batch);
  return batch.get(batch.next, 0) - batch.velocityOf(0);
}

std::vector<uint32_t> neighbourIds(Batch& batch) {
  std::vector<uint32_t> ids;
  for (const Population& population : batch.state.populations) {
    listNeighbours(batch, {population.grid, batch.params.lanes.perception_radius},
                   [&](size_t, std::span<const uint32_t> near) {
                     for (const uint32_t row : near)
                       ids.push_back(population.grid.agents().id[row]);
                   });
  }
  std::ranges::sort(ids);
  return ids;
}

}  // namespace

Inspection inspect(const WorldState& state, uint32_t population, size_t row) {
  Batch batch(state, population);
  batch.first = row;
  batch.size = 1;
  Inspection inspection{batch.agents.get(row), neighbourIds(batch)};
  const LawPasses law = lawOf(batch);
  const double dt = state.settings.dt;
  const bool has_rules = batch.params.accelerates() && batch.params.law != Law::kNeural;
  if (has_rules) {
    inspection.forces["separation"] = changeByRule(batch, law, &Batch::away) / dt;
    inspection.forces["alignment"] = changeByRule(batch, law, &Batch::heading) / dt;
    inspection.forces["cohesion"] = changeByRule(batch, law, &Batch::centre) / dt;
  }

  noticeSolids(batch);
  law.perceive(batch);
  law.decide(batch);
  if (!has_rules && batch.params.law != Law::kPedestrian) {
    inspection.forces["neighbors"] = (batch.get(batch.next, 0) - batch.velocityOf(0)) / dt;
  }
  const auto trace = [&](const Behaviour& behaviour) {
    const Vec3 before = batch.get(batch.next, 0);
    behaviour.apply(batch);
    const Vec3 change = batch.get(batch.next, 0) - before;
    if (change != Vec3{}) inspection.forces[std::string(behaviour.name)] = change / dt;
  };
  std::ranges::for_each(behaviours(), trace);
  trace({"separation", walk});
  return inspection;
}

}  // namespace flockd
