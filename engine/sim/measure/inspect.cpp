#include "engine/sim/measure/inspect.h"

#include "engine/sim/neighbours/search.h"

namespace flockd {
namespace {

constexpr std::array<std::pair<const char*, Param>, 3> kRules{
    {{"separation", &SpeciesNumbers::separation_weight},
     {"alignment", &SpeciesNumbers::alignment_weight},
     {"cohesion", &SpeciesNumbers::cohesion_weight}}};

// What the law makes of one rule, with the weights of the others at 0.
Vec3 changeByRule(const WorldState& state, uint32_t population, size_t row, Param weight) {
  PopulationParams params = state.populations[population].params;
  for (const auto& [name, other] : kRules) {
    if (other != weight) params.numbers[PopulationParams::indexOf(other)] = {};
  }
  const PassTable& table = state.model->passes[population];
  Batch batch(state, population, params, state.populations[population].grid);
  batch.select(row, row + 1);
  for (size_t pass = 0; pass <= table.law; ++pass) table.passes[pass].run(batch);
  return batch.get(batch.next, 0) - batch.velocityOf(0);
}

std::vector<uint32_t> neighbourIds(Batch& batch) {
  if (batch.params.nearestNeighbours() > 0)
    return nearestIdsOf(batch.state, batch.population, batch.first);
  std::vector<uint32_t> ids;
  for (const Population& population : batch.state.populations) {
    listNeighbours(batch, {population.grid, batch.params[&SpeciesNumbers::perception_radius]},
                   [&](size_t, std::span<const uint32_t> near) {
                     for (const uint32_t row : near)
                       ids.push_back(population.grid.agents().id[row]);
                   });
  }
  return ids;
}

// Just after the law's pass.
void noteSums(const Batch& batch, Inspection& inspection) {
  const Rule* rule = batch.state.model->settings.species[inspection.agent.species].law_rule.get();
  if (rule == nullptr) return;
  for (const auto& [name, registers] : rule->sums) {
    for (const size_t index : registers)
      inspection.sums[name].push_back(batch.registers[index * Batch::kPaddedCapacity]);
  }
}

}  // namespace

Inspection inspect(const WorldState& state, uint32_t population, size_t row) {
  const PassTable& table = state.model->passes[population];
  const double dt = state.model->view.dt;
  Inspection inspection{state.populations[population].grid.agents().get(row)};
  for (const NamedColumn& column : state.populations[population].grid.agents().named)
    inspection.named[column.name] = column.values[row];
  const bool weighs_rules =
      !state.model->show && state.populations[population].params.law->reads("weights.alignment");
  for (const auto& [name, weight] : kRules) {
    if (weighs_rules) inspection.forces[name] = changeByRule(state, population, row, weight) / dt;
  }

  Batch batch(state, population);
  batch.select(row, row + 1);
  inspection.neighbor_ids = neighbourIds(batch);
  std::ranges::sort(inspection.neighbor_ids);
  Batch::put(batch.next, 0, batch.velocityOf(0));
  for (const Pass& pass : table.passes) {
    if (!pass.is_inspected) continue;
    const Vec3 before = batch.get(batch.next, 0);
    pass.run(batch);
    const Vec3 change = batch.get(batch.next, 0) - before;
    const bool is_law = &pass == &table.passes[table.law];
    if (is_law) noteSums(batch, inspection);
    if (!pass.name.empty() && (is_law ? !weighs_rules : change != Vec3{}))
      inspection.forces[std::string(pass.name)] = change / dt;
  }
  return inspection;
}

}  // namespace flockd
