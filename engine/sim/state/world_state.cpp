#include "engine/sim/state/world_state.h"

#include <algorithm>

#include "engine/sim/safety/fence.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {
namespace {

Landmarks landmarksOf(const Scene& scene, const auto& things, double radius) {
  Landmarks landmarks{.radius = radius};
  if (things.empty()) return landmarks;
  Agents& table = landmarks.crowd.edit();
  table.resize(things.size(), {.depth = scene.columns.depth});
  for (uint32_t i = 0; i < things.size(); ++i)
    table.set(i, {.id = i, .place = scene.space.place(things[i].position)});
  landmarks.crowd.sort(RowLayout(scene.space, radius), scene.simd);
  return landmarks;
}

}  // namespace

Scene::Scene(Settings of_settings, Simd of_simd, uint64_t planned_agents, const Scene* before)
    : settings(std::move(of_settings)),
      space(settings.space()),
      simd(of_simd),
      columns(columnsFor(settings)),
      footprint(settings) {
  requireMemory((before != nullptr ? before : this)->bytesFor(footprint, planned_agents),
                planned_agents, before != nullptr ? before->bytes() : 0);
  std::vector<Profile> profiles = profilesFor(settings);
  memberships = membershipsOf(profiles);
  for (Profile& profile : profiles) populations.push_back({std::move(profile), {}});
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

uint64_t Scene::bytesFor(const Footprint& of_footprint, uint64_t agents) const {
  size_t past_agents = 0;
  for (const auto& table : past) past_agents = std::max(past_agents, table->size());
  return of_footprint.bytesFor(agents, past_agents);
}

void Scene::requireMemoryFor(uint64_t agents, uint64_t extra_bytes) const {
  requireMemory(bytesFor(footprint, agents) + extra_bytes, agents, bytes());
}

void Scene::layOutTerrain() {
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

void Scene::layOutFood() {
  double radius = 0;
  for (const Species& one : settings.species) radius = std::max(radius, one.food_radius);
  food = landmarksOf(*this, settings.scenery.food, radius);
}

void Scene::layOutAttractors() {
  double radius = 0;
  for (const Attractor& one : settings.scenery.attractors) radius = std::max(radius, one.radius);
  attractors = landmarksOf(*this, settings.scenery.attractors, radius);
}

size_t Scene::count() const {
  size_t count = 0;
  for (const Population& population : populations) count += population.crowd.size();
  return count;
}

std::vector<uint64_t> Scene::countsOfSpecies() const {
  std::vector<uint64_t> counts(settings.species.size());
  for (const Population& population : populations) {
    for (const uint32_t species : population.crowd.agents().species) ++counts[species];
  }
  return counts;
}

void Scene::add(const Agents& agents) {
  std::vector<size_t> arriving(populations.size()), next_row;
  for (const uint32_t species : agents.species) ++arriving[memberships[species].population];
  // All the room first, so that a failure leaves no row unset.
  for (size_t population = 0; population < populations.size(); ++population) {
    Crowd& crowd = populations[population].crowd;
    next_row.push_back(crowd.size());
    if (arriving[population] > 0)
      crowd.extend().reserve(crowd.size() + arriving[population], columns);
  }
  for (size_t population = 0; population < populations.size(); ++population) {
    Crowd& crowd = populations[population].crowd;
    if (arriving[population] > 0)
      crowd.extend().resize(crowd.size() + arriving[population], columns);
  }
  for (size_t i = 0; i < agents.size(); ++i) {
    const uint32_t population = memberships[agents.species[i]].population;
    populations[population].crowd.extend().set(next_row[population]++, agents.get(i));
  }
}

void Scene::sort() {
  for (auto& [profile, crowd] : populations)
    crowd.sort(profile.layout, simd, profile.species.size() == 1);
  if (food.crowd.size() > 0) food.crowd.sort(food.crowd.grid().layout, simd);
}

}  // namespace flockd
