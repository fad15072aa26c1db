#pragma once

#include <array>
#include <span>

#include "common/geometry.h"
#include "engine/sim/terrain/terrain.h"

namespace flockd {

// Something convex that stops a body: a solid, or an edge of a walled world.
struct Wall {
  // From a point to the wall's nearest point. Zero inside it.
  Vec3 wayFrom(Vec3 point) const {
    if (solid != nullptr) return *solid->closestTo(point - shift) - (point - shift);
    Vec3 way;
    way[axis] = shift[axis] - point[axis];
    return way;
  }

  // The least of dot(normal, p - point) over its points p, in 2-D.
  double depthAlong(Vec3 normal, Vec3 point) const;

  const Solid* solid = nullptr;  // null for an edge of the world
  Vec3 shift;                    // of a solid round a torus; for an edge, a point on it
  int axis = 0;                  // that an edge is across
};

// The walls of a world, as a body of some width meets them.
class Walls {
 public:
  // The terrain, if any, must outlive it.
  Walls(const Space& space, const Terrain* terrain) : space_(space), terrain_(terrain) {}

  const Space& space() const { return space_; }
  const Terrain* terrain() const { return terrain_; }

  // Calls visit(wall) for each wall that may reach into the box.
  void forEachIn(const Box& box, auto visit) const {
    if (terrain_ != nullptr) {
      terrain_->forEachSolidIn(box, [&](const Solid& solid, Vec3 shift) {
        visit(Wall{&solid, shift});
      });
    }
    // The edges lie just outside, so that nobody is ever in one.
    const Vec3 low = -space_.quantum(), high = space_.size() + space_.quantum();
    for (int axis = 0; axis < space_.dimensions() && !space_.wraps(); ++axis) {
      if (box.min[axis] <= 0) visit(Wall{nullptr, low, axis});
      if (box.max[axis] >= space_.size()[axis]) visit(Wall{nullptr, high, axis});
    }
  }

  // Whether a ball can make this straight move. It may start too near a wall, if it gets no nearer.
  bool letThrough(Vec3 from, Vec3 move, double radius) const;

  // Whether nothing solid lies before the end of this line, which may be on a surface.
  bool leaveInSight(Vec3 from, Vec3 way) const;

  // As much of a move as takes a ball into no wall. It slides along those that it meets.
  Vec3 allowedPartOf(Vec3 from, Vec3 move, double radius) const;

 private:
  Space space_;
  const Terrain* terrain_;
};

// A wall, and the way to it from some point.
struct NearWall {
  Wall wall;
  Vec3 way;
  double distance;
};

// A convex region round a point of a 2-D world that holds no wall: a disc, cut by a few lines.
// Within it, every point is in sight of every other. Offsets count from that point.
struct Clearing {
  static constexpr int kSides = 4;

  using OfSides = std::array<float, kSides>;

  Clearing() = default;

  // The walls are all that are within `reach`, the nearest first. It keeps `slack` from them.
  Clearing(Vec3 point, std::span<const NearWall> walls, double reach, double slack);

  // How far an offset is inside the disc, and inside each line. Negative outside.
  struct Depths {
    float least() const {
      return std::min(std::min(std::min(sides[0], sides[1]), std::min(sides[2], sides[3])), disc);
    }

    float disc;
    OfSides sides;
  };
  Depths depthsOf(Vec3 offset) const {
    const auto x = static_cast<float>(offset.x), y = static_cast<float>(offset.y);
    Depths depths{radius - std::sqrt(x * x + y * y), {}};
    for (int side = 0; side < kSides; ++side)
      depths.sides[side] = distance[side] - normal_x[side] * x - normal_y[side] * y;
    return depths;
  }
  float depthOf(Vec3 offset) const { return depthsOf(offset).least(); }

  OfSides normal_x{}, normal_y{};  // outward, and of length 1
  OfSides distance{INFINITY, INFINITY, INFINITY, INFINITY};
  float radius = 0;
};

}  // namespace flockd
