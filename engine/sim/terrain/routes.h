#pragma once

#include <memory>
#include <vector>

#include "engine/sim/settings.h"
#include "engine/sim/terrain/destination.h"

namespace flockd {

// The destinations of each species, in order: its waypoints, and then its goal.
class Routes {
 public:
  using Route = std::vector<std::shared_ptr<const Destination>>;

  // Takes from `before` every field that still holds. The terrain and the zones may be null, and
  // must outlive it.
  Routes(const Settings& settings, const Terrain* terrain, const SpeedZones* zones,
         const Routes* before);

  // Without, nothing is in the way, or nobody has anywhere to go.
  bool haveFields() const { return !lattices_.empty(); }

  bool haveSeveralLegs() const { return have_several_legs_; }

  const Route& of(uint32_t species) const { return routes_[species]; }

  // Each once, however many species share it.
  const Route& destinations() const { return distinct_; }

  // The index there of where an agent that has passed so many is heading. It must have a route.
  size_t indexOfNext(uint32_t species, uint32_t passed) const {
    const std::vector<size_t>& indices = indices_[species];
    return indices[std::min<size_t>(passed, indices.size() - 1)];
  }

  // Null if it has no route.
  const Destination* next(uint32_t species, uint32_t passed) const {
    const Route& route = routes_[species];
    return route.empty() ? nullptr : route[std::min<size_t>(passed, route.size() - 1)].get();
  }

 private:
  std::shared_ptr<const Lattice> latticeFor(const Walls& walls, const LatticePlan& plan,
                                            const Routes* before);

  const SpeedZones* zones_;
  std::vector<std::shared_ptr<const Lattice>> lattices_;
  Route distinct_;
  std::vector<std::vector<size_t>> indices_;
  std::vector<Route> routes_;
  bool have_several_legs_ = false;
};

// About how far people look for each other; 0 in a world without people.
double sightOf(const Settings& settings);

// Whether the geofence can lie across somebody's shortest way. Paths then take it for a wall.
bool fenceBendsPaths(const Settings& settings);

// About how many pieces the terrain of the paths has.
size_t wallsIn(const Settings& settings);

// For so many fields of a species.
LatticePlan latticePlanFor(const Settings& settings, const Species& species, double fields);

// The memory that making the Routes of these settings takes. Throws InputError for too many cells.
uint64_t bytesOfPaths(const Settings& settings);

// The goals that a species heads for, in the order of its last destination's shapes.
std::vector<const Goal*> goalsOf(const Species& species, const Scenery& scenery);

}  // namespace flockd
