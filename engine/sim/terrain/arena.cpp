#include "engine/sim/terrain/arena.h"

#include <numbers>

#include "common/exact_math.h"
#include "common/geometry.h"

namespace flockd {
namespace {

constexpr int kSidesOfCircle = 256;  // none is as much as 1e-4 of the radius inside it
constexpr int kTilesPerSide = 16;

void appendSlabsAround(const Box& bounds, double beyond, int dimensions,
                       std::vector<Solid>& solids) {
  for (int axis = 0; axis < dimensions; ++axis) {
    Box below = widened(bounds, beyond), above = below;
    below.max[axis] = bounds.min[axis];
    above.min[axis] = bounds.max[axis];
    for (const Box& slab : {below, above}) solids.push_back({Solid::Kind::kBox, 0, slab});
  }
}

// In tiles, so that the open middle of the arena is near to nothing solid.
void appendExterior(const Shape& polygon, std::vector<Solid>& solids) {
  const Box bounds = boundsOf(polygon);
  const Vec3 size = (bounds.max - bounds.min) / kTilesPerSide;
  for (double y = 0; y < kTilesPerSide; ++y) {
    for (double x = 0; x < kTilesPerSide; ++x) {
      const auto corner = [&](double by) {
        return bounds.min + Vec3{(x + by) * size.x, (y + by) * size.y};
      };
      const Vec3 middle = corner(0.5);
      if (contains(polygon, middle) &&
          length(closestOnOutline(polygon.points, middle) - middle) > length(size) / 2)
        continue;
      solids.push_back({.kind = Solid::Kind::kExterior,
                        .bounds = {corner(0), corner(1)},
                        .polygon = polygon.points});
    }
  }
}

}  // namespace

Shape builtArena(const Shape& arena, int dimensions) {
  if (arena.kind != Shape::Kind::kBall || dimensions == 3) return arena;
  Shape polygon{.kind = Shape::Kind::kPolygon};
  for (int side = 0; side < kSidesOfCircle; ++side) {
    const double angle = 2 * std::numbers::pi * side / kSidesOfCircle;
    polygon.points.push_back(arena.center +
                             Vec3{exact::cos(angle), exact::sin(angle)} * arena.radius);
  }
  return polygon;
}

void appendArenaWalls(const Shape& arena, double coat, double longest, double beyond,
                      int dimensions, std::vector<Solid>& solids) {
  const Box bounds = boundsOf(arena);
  appendSlabsAround(widened(bounds, -coat), beyond, dimensions, solids);
  if (arena.kind == Shape::Kind::kBall) {
    solids.push_back({.kind = Solid::Kind::kHollow,
                      .bounds = bounds,
                      .a = arena.center,
                      .radius = arena.radius - coat});
  } else if (arena.kind == Shape::Kind::kPolygon) {
    appendExterior(arena, solids);
    appendEdges(arena.points, coat, longest, solids);
  }
}

}  // namespace flockd
