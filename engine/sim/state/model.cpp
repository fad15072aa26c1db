#include "engine/sim/state/model.h"

#include <algorithm>

#include "engine/sim/device/device.h"
#include "engine/sim/formations/formations.h"
#include "engine/sim/safety/fence.h"
#include "engine/sim/show/show.h"
#include "engine/sim/state/named_columns.h"
#include "engine/sim/step.h"
#include "engine/sim/tasks/own_goals.h"
#include "engine/sim/terrain/routes.h"
#include "engine/sim/terrain/speed_zones.h"

namespace flockd {
namespace {

std::shared_ptr<Terrain> terrainOf(const Settings& settings, const Model* before) {
  const Scenery& scenery = settings.scenery;
  std::vector<Shape> shapes = settings.safety.no_fly;  // so that paths go round them too
  for (const Obstacle& obstacle : scenery.obstacles) shapes.push_back(obstacle.shape);
  if (scenery.floor_plan)
    shapes.insert(shapes.begin(), scenery.floor_plan->walls.begin(),
                  scenery.floor_plan->walls.end());
  if (shapes.empty() && !scenery.map && !settings.arena) return nullptr;
  const double sight = sightOf(settings);
  const Terrain* old = before != nullptr ? before->terrain.get() : nullptr;
  if (old != nullptr && old->space() == settings.space() && old->map() == scenery.map &&
      old->sight() == sight && old->shapes() == shapes && before->settings.arena == settings.arena)
    return before->terrain;
  return std::make_shared<Terrain>(settings.space(), std::move(shapes), scenery.map, settings.arena,
                                   sight);
}

std::shared_ptr<const Terrain> fencedTerrainOf(const Model& model, const Model* before) {
  const Settings& settings = model.settings;
  if (!fenceBendsPaths(settings)) return nullptr;
  const double sight = sightOf(settings);
  if (before != nullptr && before->fenced_terrain && before->terrain == model.terrain &&
      before->space == model.space && before->fenced_terrain->sight() == sight &&
      before->settings.safety.geofence == settings.safety.geofence)
    return before->fenced_terrain;
  return std::make_shared<Terrain>(
      model.space, model.terrain ? model.terrain->shapes() : std::vector<Shape>(),
      settings.scenery.map, settings.arena, sight, settings.safety.geofence);
}

std::shared_ptr<const SpeedZones> zonesOf(const Settings& settings, const Model* before) {
  if (settings.zones.empty()) return nullptr;
  if (before != nullptr && before->space == settings.space() &&
      before->settings.zones == settings.zones)
    return before->zones;
  return std::make_shared<SpeedZones>(settings.space(), settings.zones);
}

std::vector<double> freeSharesFor(const Model& model, const Model* before) {
  const auto areas = [](const Gauge& a, const Gauge& b) {
    return a.area == b.area && a.line == b.line;
  };
  if (before != nullptr && before->terrain == model.terrain &&
      std::ranges::equal(before->settings.gauges, model.settings.gauges, areas))
    return before->free_shares;
  return freeSharesOf(model, {{}, model.space.size()});
}

}  // namespace

Model::Model(Settings of_settings, const Footprint& of_footprint, Hardware hardware,
             const Model* before)
    : settings(std::move(of_settings)),
      space(settings.space()),
      simd(availableSimd(hardware.simd)),
      device(hardware.device),
      columns(columnsFor(settings)),
      report_columns(reportColumnsFor(settings)),
      footprint(of_footprint),
      populations(settings),
      terrain(terrainOf(settings, before)),
      fenced_terrain(fencedTerrainOf(*this, before)),
      zones(zonesOf(settings, before)),
      routes(std::make_shared<Routes>(settings, terrainOfPaths(), zones.get(),
                                      before != nullptr ? before->routes.get() : nullptr)),
      fence(settings.safety.isOn() ? std::make_shared<Fence>(settings) : nullptr),
      view{.space = space,
           .diagonal = length(space.size()),
           .dt = settings.dt,
           .boundary_mode = settings.boundary_mode,
           .boundary_margin = settings.boundary_margin,
           .boundary_weight = settings.boundary_weight,
           .smoothing = settings.sensing.smoothing,
           .max_acceleration = settings.sensing.max_acceleration.value_or(INFINITY),
           .has_attractors = !settings.scenery.attractors.empty(),
           .has_food = !settings.scenery.food.empty(),
           .has_fence = fence != nullptr,
           .own_goal_column = indexOfColumn(columns.named, kOwnGoalColumns[0]),
           .species = populations.species.data(),
           .terrain = terrain.get(),
           .routes = routes.get()},
      feature_groups(featureGroupsOf(settings)) {
  formations = formationsOf(*this, before);
  show = planShow(*this, before);
  free_shares = freeSharesFor(*this, before);
  for (const Obstacle& obstacle : settings.scenery.obstacles)
    ticks_to_expiry = std::min(ticks_to_expiry, ticksToExpiry(obstacle));
  for (const PopulationParams& params : populations.params)
    passes.push_back(passesFor(*this, params));
  requireSupport(*this);
}

std::shared_ptr<const Model> modelOf(Settings settings, Hardware hardware, const Model* before,
                                     std::optional<uint64_t> agents) {
  const uint64_t count = agents.value_or(settings.count());
  const Footprint footprint(settings);
  requireMemory(footprint.bytesFor(count), count);
  auto model = std::make_shared<Model>(std::move(settings), footprint, hardware, before);
  requireRoomOnDevice(*model, count);
  return model;
}

std::vector<double> freeSharesOf(const Model& model, const Box& new_part) {
  const std::vector<Gauge>& gauges = model.settings.gauges;
  std::vector<double> shares = model.free_shares;
  shares.resize(gauges.size(), 1);
  for (size_t i = 0; i < gauges.size() && model.terrain; ++i) {
    if (!gauges[i].line && (model.space.wraps() || overlap(boundsOf(gauges[i].area), new_part)))
      shares[i] = model.terrain->freeShareOf(gauges[i].area);
  }
  return shares;
}

uint64_t ticksToExpiry(const Obstacle& obstacle) {
  return obstacle.lifetime ? *obstacle.lifetime - std::min(obstacle.age, *obstacle.lifetime)
                           : UINT64_MAX;
}

bool Model::allows(Vec3 point) const {
  return (!fence || fence->contains(point)) && !(terrain && terrain->contains(point));
}

}  // namespace flockd
