#include "engine/sim/state/world_state.h"

#include <algorithm>

#include "engine/sim/state/named_columns.h"
#include "engine/sim/tasks/own_goals.h"

namespace flockd {
namespace {

PointGrid pointGridOf(const WorldState& state, const auto& list, double radius) {
  PointGrid points{.radius = radius};
  if (list.empty()) return points;
  Agents& table = points.grid.edit();
  table.resize(list.size(), {.depth = state.model->columns.depth});
  for (uint32_t i = 0; i < list.size(); ++i)
    table.set(i, {.id = i, .place = state.model->space.place(list[i].position)});
  points.grid.sort(RowLayout(state.model->space, radius), state.model->simd);
  return points;
}

}  // namespace

WorldState::WorldState(std::shared_ptr<const Model> of_model, uint64_t of_seed)
    : model(std::move(of_model)),
      seed(of_seed),
      field(model->settings, seed),
      footprint(model->footprint) {
  const Scenery& scenery = model->settings.scenery;
  const size_t species = model->settings.species.size();
  for (const PopulationParams& params : model->populations.params)
    populations.push_back({params, {}});
  if (model->device != nullptr) device = model->device->makeAgents(populations.size());
  progress.caught.resize(species);
  progress.arrived.resize(species);
  progress.interventions.resize(species);
  things = {scenery.sources, scenery.attractors, scenery.food};
  layOutFood();
  layOutAttractors();
}

Scenery WorldState::presentScenery() const {
  const Scenery& start = model->settings.scenery;
  Scenery scenery{start.map,      start.obstacles,   start.goals,
                  things.sources, things.attractors, things.food};
  scenery.floor_plan = start.floor_plan;
  for (Obstacle& obstacle : scenery.obstacles)
    obstacle.age += obstacle.lifetime ? ticks_in_model : 0;
  return scenery;
}

Settings WorldState::presentSettings() const {
  Settings settings = model->settings;
  settings.seed = seed;
  settings.scenery = presentScenery();
  return settings;
}

void WorldState::adopt(std::shared_ptr<const Model> new_model) {
  std::vector<Population> same;
  same.reserve(populations.size());
  for (size_t i = 0; i < populations.size(); ++i)
    same.push_back({new_model->populations.params[i], std::move(populations[i].grid)});
  populations = std::move(same);
  model = std::move(new_model);
  footprint = model->footprint;
  ticks_in_model = 0;
}

uint64_t WorldState::bytesFor(const Footprint& of_footprint, uint64_t agents) const {
  size_t past_agents = 0;
  for (const auto& table : past) past_agents = std::max(past_agents, table->size());
  return of_footprint.bytesFor(agents, past_agents);
}

void WorldState::requireMemoryFor(uint64_t agents, uint64_t extra_bytes) const {
  requireMemory(bytesFor(footprint, agents) + extra_bytes, agents, bytes());
  requireRoomOnDevice(*model, agents);
}

void WorldState::layOutFood() {
  double radius = 0;
  for (const Species& one : model->settings.species) radius = std::max(radius, one.food_radius);
  food = pointGridOf(*this, things.food, radius);
  ++points_revision;
}

void WorldState::layOutAttractors() {
  double radius = 0;
  for (const Attractor& one : things.attractors) radius = std::max(radius, one.radius);
  pulls.clear();
  for (const Attractor& one : things.attractors)
    pulls.push_back({static_cast<float>(one.strength), static_cast<float>(one.radius)});
  attractors = pointGridOf(*this, things.attractors, radius);
  ++points_revision;
}

std::vector<uint64_t> WorldState::countsOfSpecies() const {
  std::vector<uint64_t> counts =
      device ? device->countIn(*model, {}) : std::vector<uint64_t>(model->settings.species.size());
  for (const Population& population : populations) {
    if (population.params.species.size() == 1) {
      counts[population.params.species[0]] += population.grid.size();
      continue;
    }
    for (const uint32_t species : population.grid.agents().species) ++counts[species];
  }
  return counts;
}

void WorldState::add(const Agents& agents) {
  keepTurns(*this);
  std::vector<size_t> arriving(populations.size()), next_row;
  for (const uint32_t species : agents.species)
    ++arriving[model->populations.memberships[species].population];
  NamedValues named(model->settings, model->columns.named, seed, agents);
  // All the room first, so that a failure leaves no row unset.
  for (size_t population = 0; population < populations.size(); ++population) {
    AgentGrid& grid = populations[population].grid;
    next_row.push_back(grid.size());
    if (arriving[population] > 0)
      grid.extend().reserve(grid.size() + arriving[population], model->columns);
  }
  for (size_t population = 0; population < populations.size(); ++population) {
    AgentGrid& grid = populations[population].grid;
    if (arriving[population] > 0)
      grid.extend().resize(grid.size() + arriving[population], model->columns);
  }
  for (size_t i = 0; i < agents.size(); ++i) {
    const uint32_t population = model->populations.memberships[agents.species[i]].population;
    Agents& table = populations[population].grid.extend();
    table.set(next_row[population], agents.get(i));
    named.copyTo(table, next_row[population], i);
    if (model->view.own_goal_column != kNoColumn) drawOwnGoal(*this, table, next_row[population]);
    ++next_row[population];
  }
  addUp(faults, named.faults);
}

void WorldState::sort() {
  keepTurns(*this);
  for (auto& [params, grid] : populations)
    grid.sort(params.layout, model->simd, params.species.size() == 1);
  if (food.grid.size() > 0) food.grid.sort(food.grid.rowIndex().layout, model->simd);
}

}  // namespace flockd
