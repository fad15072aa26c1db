#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/sim/terrain/path_field.h"

namespace flockd {

// A waypoint, or the goals of one name, and how those who head there reach it.
struct Leg {
  bool operator==(const Leg&) const = default;

  std::vector<Shape> shapes;
  bool is_waypoint = false;  // a ball, whose middle must be in sight
  double body_radius = 0;    // a shape is reached when the body touches it
  double queue_weight = 0;
  std::optional<LatticePlan> lattice;  // nothing where the straight line is always best
};

// The way to the end of a leg. All who head for it share its field.
class Destination {
 public:
  // The lattice is null, or follows the leg's plan.
  Destination(const Walls& walls, Leg leg, std::shared_ptr<const Lattice> lattice);

  const Leg& leg() const { return leg_; }
  const Walls& walls() const { return walls_; }
  const std::shared_ptr<const Lattice>& lattice() const { return lattice_; }

  // The paths that are best when each cell of the lattice has a delay.
  PathField pathsWith(std::span<const float> delays) const;

  bool reachableFrom(const Place& place) const { return !field_ || field_->bearingFrom(place); }

  // About the length of the shortest path, or with none, of the straight line.
  double distanceFrom(const Place& place) const;

  // These ready the advice, as PathField::prefetch.
  [[gnu::always_inline]] void prefetch(const Place& later, const Place& soon,
                                       const PathField* quickest) const {
    if (field_) (quickest != nullptr ? *quickest : *field_).prefetch(later, soon);
  }

  [[gnu::always_inline]] void prefetch(Footing footing, const PathField* quickest) const {
    field_->prefetch(footing.cell);
    if (quickest != nullptr) quickest->prefetch(footing.cell);
  }

  struct Advice {
    Vec3 direction;  // zero for one who is there
    bool close;      // it may be reached by a move of `stride`
  };

  // By the shortest paths, unless the quickest are given. With no path the advice is the straight
  // line, so a crowd waits at a closed gate. The footing on its lattice is given if it is known.
  [[gnu::always_inline]] Advice adviseAt(const Place& place, const Footing* footing, double stride,
                                         const PathField* quickest) const {
    const double reach = stride + leg_.body_radius;
    if (field_) {
      const PathField& paths = quickest != nullptr ? *quickest : *field_;
      if (const auto bearing =
              footing != nullptr ? paths.bearingFrom(place, *footing) : paths.bearingFrom(place)) {
        if (bearing->direction == Vec3{}) return adviseAtSeed(place, bearing->cell, stride);
        // The cell may be some way off.
        return {bearing->direction,
                field_->costOf(bearing->cell) <=
                    lattice_->mostSlowness() * (reach + 4 * lattice_->largestDiagonal())};
      }
    }
    if (leg_.shapes.size() == 1) {
      const Vec3 way = walls_.space().offset(place, middle_);
      if (dot(way, way) > (far_ + reach) * (far_ + reach)) return {way, false};
    }
    const Vec3 point = walls_.space().point(place);
    return adviseStraightTo(nearestShapeTo(point), point, stride);
  }

  // The index of a shape that the body touches in this move, on its own side of every wall.
  std::optional<size_t> touchedBy(Vec3 from, Vec3 move) const;

  // Whether the nearest shape is in sight, but so far inside the circle that an agent flies at its
  // sharpest turn that it would circle the shape for ever.
  bool isInsideTurn(Vec3 point, Vec3 heading, double turn_radius) const;

 private:
  void findSeeds();
  Vec3 wayTo(size_t shape, Vec3 point) const;
  Vec3 wayToMiddleOf(size_t shape, Vec3 point) const;
  size_t nearestShapeTo(Vec3 point) const;
  bool seesWaypointFrom(Vec3 point) const;
  bool canWalkStraightTo(size_t shape, Vec3 point) const;
  Advice adviseAtSeed(const Place& place, uint32_t cell, double stride) const;
  Advice adviseStraightTo(size_t shape, Vec3 point, double stride) const;

  Walls walls_;
  Leg leg_;
  bool middle_must_be_seen_ = false;
  Place middle_{};
  double far_ = INFINITY;  // beyond this, the first shape's middle is as good as its nearest point
  std::vector<Box> bounds_;
  std::vector<std::vector<Solid>> solids_;
  std::shared_ptr<const Lattice> lattice_;
  std::vector<Seed> seeds_;  // in order of cell
  std::optional<PathField> field_;
};

}  // namespace flockd
