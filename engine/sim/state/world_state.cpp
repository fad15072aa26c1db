#include "engine/sim/state/world_state.h"

#include <algorithm>

#include "engine/sim/safety/fence.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {
namespace {

PointGrid pointGridOf(const WorldState& state, const auto& things, double radius) {
  PointGrid points{.radius = radius};
  if (things.empty()) return points;
  Agents& table = points.grid.edit();
  table.resize(things.size(), {.depth = state.columns.depth});
  for (uint32_t i = 0; i < things.size(); ++i)
    table.set(i, {.id = i, .place = state.space.place(things[i].position)});
  points.grid.sort(RowLayout(state.space, radius), state.simd);
  return points;
}

}  // namespace

WorldState::WorldState(Settings of_settings, Simd of_simd, uint64_t planned_agents,
                       const WorldState* before)
    : settings(std::move(of_settings)),
      space(settings.space()),
      simd(of_simd),
      columns(columnsFor(settings)),
      footprint(settings) {
  requireMemory((before != nullptr ? before : this)->bytesFor(footprint, planned_agents),
                planned_agents, before != nullptr ? before->bytes() : 0);
  std::vector<PopulationParams> all_params = paramsFor(settings);
  memberships = membershipsOf(all_params);
  for (PopulationParams& params : all_params) populations.push_back({std::move(params), {}});
  progress.caught.resize(settings.species.size());
  progress.arrived.resize(settings.species.size());
  progress.interventions.resize(settings.species.size());
  if (settings.safety.isOn()) fence = std::make_shared<Fence>(settings);
  if (before != nullptr) {
    terrain = before->terrain;
    routes = before->routes;
  }
  layOutTerrain();
  layOutFood();
  layOutAttractors();
}

uint64_t WorldState::bytesFor(const Footprint& of_footprint, uint64_t agents) const {
  size_t past_agents = 0;
  for (const auto& table : past) past_agents = std::max(past_agents, table->size());
  return of_footprint.bytesFor(agents, past_agents);
}

void WorldState::requireMemoryFor(uint64_t agents, uint64_t extra_bytes) const {
  requireMemory(bytesFor(footprint, agents) + extra_bytes, agents, bytes());
}

void WorldState::layOutTerrain() {
  const Scenery& scenery = settings.scenery;
  has_passing_obstacles = std::ranges::any_of(
      scenery.obstacles, [](const Obstacle& obstacle) { return obstacle.lifetime.has_value(); });
  const std::shared_ptr<const Terrain> old_terrain = terrain;  // the old routes refer to it
  std::vector<Shape> shapes = settings.safety.no_fly;          // so that paths go round them too
  for (const Obstacle& obstacle : scenery.obstacles) shapes.push_back(obstacle.shape);
  if (shapes.empty() && !scenery.map) {
    terrain = nullptr;
  } else if (!terrain || terrain->space() != space || terrain->map() != scenery.map ||
             terrain->shapes() != shapes) {
    terrain = std::make_shared<Terrain>(space, std::move(shapes), scenery.map);
  }
  routes = std::make_shared<Routes>(settings, terrain.get(), routes.get());
}

void WorldState::layOutFood() {
  double radius = 0;
  for (const Species& one : settings.species) radius = std::max(radius, one.food_radius);
  food = pointGridOf(*this, settings.scenery.food, radius);
}

void WorldState::layOutAttractors() {
  double radius = 0;
  for (const Attractor& one : settings.scenery.attractors) radius = std::max(radius, one.radius);
  attractors = pointGridOf(*this, settings.scenery.attractors, radius);
}

size_t WorldState::count() const {
  size_t count = 0;
  for (const Population& population : populations) count += population.grid.size();
  return count;
}

std::vector<uint64_t> WorldState::countsOfSpecies() const {
  std::vector<uint64_t> counts(settings.species.size());
  for (const Population& population : populations) {
    for (const uint32_t species : population.grid.agents().species) ++counts[species];
  }
  return counts;
}

void WorldState::add(const Agents& agents) {
  std::vector<size_t> arriving(populations.size()), next_row;
  for (const uint32_t species : agents.species) ++arriving[memberships[species].population];
  // All the room first, so that a failure leaves no row unset.
  for (size_t population = 0; population < populations.size(); ++population) {
    AgentGrid& grid = populations[population].grid;
    next_row.push_back(grid.size());
    if (arriving[population] > 0)
      grid.extend().reserve(grid.size() + arriving[population], columns);
  }
  for (size_t population = 0; population < populations.size(); ++population) {
    AgentGrid& grid = populations[population].grid;
    if (arriving[population] > 0) grid.extend().resize(grid.size() + arriving[population], columns);
  }
  for (size_t i = 0; i < agents.size(); ++i) {
    const uint32_t population = memberships[agents.species[i]].population;
    populations[population].grid.extend().set(next_row[population]++, agents.get(i));
  }
}

void WorldState::sort() {
  for (auto& [params, grid] : populations)
    grid.sort(params.layout, simd, params.species.size() == 1);
  if (food.grid.size() > 0) food.grid.sort(food.grid.rowIndex().layout, simd);
}

}  // namespace flockd
