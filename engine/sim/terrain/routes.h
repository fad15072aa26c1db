#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/sim/settings.h"
#include "engine/sim/terrain/path_field.h"

namespace flockd {

// A waypoint, or the goals of one name. All who head for it share its field.
class Destination {
 public:
  Destination(const Space& space, std::vector<Shape> shapes);

  const std::vector<Shape>& shapes() const { return shapes_; }
  void findPaths(std::shared_ptr<const Lattice> lattice) {
    field_.emplace(std::move(lattice), shapes_);
  }

  bool reachableFrom(const Place& place) const { return !field_ || field_->bearingFrom(place); }

  // Readies the advice at a place.
  [[gnu::always_inline]] void prefetch(const Place& place) const {
    if (field_) field_->prefetch(place);
  }

  struct Advice {
    Vec3 direction;  // zero for one who is there
    bool close;      // it may be reached by a move of `stride`
  };

  // With no path the advice is the straight line, so a crowd waits at a closed gate.
  [[gnu::always_inline]] Advice adviseAt(const Place& place, double stride) const {
    const std::optional<Bearing> bearing = field_ ? field_->bearingFrom(place) : std::nullopt;
    if (bearing && bearing->direction != Vec3{})
      return {bearing->direction, bearing->distance <= field_->bound(stride)};
    if (shapes_.size() == 1) {
      const Vec3 way = space_.offset(place, middle_);
      if (dot(way, way) > (far_ + stride) * (far_ + stride)) return {way, false};
    }
    return adviseByOutline(place, stride);
  }

  // The index of a shape that this move touches.
  std::optional<size_t> touchedBy(Vec3 from, Vec3 move) const;

 private:
  Advice adviseByOutline(const Place& place, double stride) const;

  Space space_;
  std::vector<Shape> shapes_;
  Place middle_{};
  double far_ = INFINITY;  // beyond this, the first shape's middle is as good as its nearest point
  std::vector<Vec3> middles_;
  std::vector<std::vector<Solid>> solids_;
  std::optional<PathField> field_;
};

// The destinations of each species, in order: its waypoints, and then its goal.
class Routes {
 public:
  using Route = std::vector<std::shared_ptr<const Destination>>;

  // Takes from `before` every field that still holds. The terrain, if any, must outlive it.
  Routes(const Settings& settings, const Terrain* terrain, const Routes* before);

  // Without, nothing is in the way, or nobody has anywhere to go.
  bool haveFields() const { return lattice_ != nullptr; }

  const Route& of(uint32_t species) const { return routes_[species]; }

  // Where an agent that has passed so many is heading. Null if it has no route.
  const Destination* next(uint32_t species, uint32_t passed) const {
    const Route& route = routes_[species];
    return route.empty() ? nullptr : route[std::min<size_t>(passed, route.size() - 1)].get();
  }

 private:
  Space space_;
  std::shared_ptr<const Lattice> lattice_;
  Route distinct_;
  std::vector<Route> routes_;
};

// The memory that making the Routes of these settings takes. Throws InputError for too many cells.
uint64_t bytesOfPaths(const Settings& settings);

// The goals that a species heads for, in the order of its last destination's shapes.
std::vector<const Goal*> goalsOf(const Species& species, const Scenery& scenery);

}  // namespace flockd
