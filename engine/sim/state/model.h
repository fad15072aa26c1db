#pragma once

#include <memory>
#include <vector>

#include "engine/sim/device/hardware.h"
#include "engine/sim/lanes/pass.h"
#include "engine/sim/state/footprint.h"
#include "engine/sim/state/populations.h"
#include "engine/sim/tasks/feature_groups.h"

namespace flockd {

class Fence;
class Formations;
class Show;
class SpeedZones;

// The settings of a world, and all that follows from them. Any number of worlds, on any threads,
// can share one, since it never changes while it is shared.
struct Model {
  // It takes from `before` whatever is costly to derive and still holds. Throws InputError.
  Model(Settings of_settings, const Footprint& of_footprint, Hardware hardware,
        const Model* before);

  Hardware hardware() const { return {simd, device}; }
  // Whether a point is inside the fence, and outside all that is solid.
  bool allows(Vec3 point) const;
  const Terrain* terrainOfPaths() const {
    return fenced_terrain ? fenced_terrain.get() : terrain.get();
  }

  Settings settings;  // with the seed and the scenery that a world starts from
  Space space;
  Simd simd;
  const Device* device;  // null for the processor alone
  Columns columns, report_columns;
  Footprint footprint;
  Populations populations;
  std::shared_ptr<Terrain> terrain;               // null when nothing is solid
  std::shared_ptr<const Terrain> fenced_terrain;  // with the geofence, if that can bend a path
  std::shared_ptr<const SpeedZones> zones;        // null when there are none
  std::shared_ptr<const Routes> routes;
  std::shared_ptr<const Fence> fence;            // null when safety is off
  std::shared_ptr<const Formations> formations;  // null unless there are some, and safety is on
  std::shared_ptr<const Show> show;              // null when there is none
  std::vector<double> free_shares;        // of each gauge: how much of its area is clear of solids
  uint64_t ticks_to_expiry = UINT64_MAX;  // until the first obstacle's lifetime ends
  StepView view;
  std::vector<PassTable> passes;                          // of each population
  std::vector<std::vector<FeatureGroup>> feature_groups;  // of each species
};

// For worlds that start with each species' `count`, or with so many agents.
// Throws InputError, also if there is not the memory for one.
std::shared_ptr<const Model> modelOf(Settings settings, Hardware hardware,
                                     const Model* before = nullptr,
                                     std::optional<uint64_t> agents = {});

// For the model's terrain as it is now, of which only a part is new.
std::vector<double> freeSharesOf(const Model& model, const Box& new_part);

// UINT64_MAX for one with no lifetime.
uint64_t ticksToExpiry(const Obstacle& obstacle);

}  // namespace flockd
