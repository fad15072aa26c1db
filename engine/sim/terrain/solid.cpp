#include "engine/sim/terrain/solid.h"

#include <algorithm>

#include "common/geometry.h"
#include "engine/sim/terrain/cast.h"

namespace flockd {
namespace {

Vec3 exitFromBox(const Box& box, Vec3 point, double gap, int dimensions) {
  Vec3 best;
  for (int side = 0; side < 2 * dimensions; ++side) {
    Vec3 way;
    const int axis = side / 2;
    way[axis] = (side % 2 == 0 ? box.min[axis] - gap : box.max[axis] + gap) - point[axis];
    if (side == 0 || dot(way, way) < dot(best, best)) best = way;
  }
  return point + best;
}

Vec3 outwardAt(Vec3 from_center) {
  return from_center == Vec3{} ? Vec3{1, 0, 0} : unit(from_center);
}

}  // namespace

bool Solid::contains(Vec3 point) const {
  if (!flockd::contains(bounds, point)) return false;
  return hasSurface() ? castAt(*this, point, {}).has_value()
                      : polygonContains(polygon, point - a) == (kind == Kind::kInterior);
}

std::optional<Vec3> Solid::closestTo(Vec3 point) const {
  if (kind == Kind::kBall) return a + limited(point - a, radius);
  if (kind == Kind::kBox) return closestPoint(bounds, point);
  if (kind == Kind::kEdge) return closestOnSegment(a, b, point);
  if (kind == Kind::kHollow) return a + outwardAt(point - a) * radius;
  return std::nullopt;
}

Vec3 Solid::exitFrom(Vec3 point, double gap, int dimensions) const {
  if (kind == Kind::kBox) return exitFromBox(bounds, point, gap, dimensions);
  if (kind == Kind::kBall) return a + outwardAt(point - a) * (radius + gap);
  if (kind == Kind::kHollow) return a + outwardAt(point - a) * (radius - gap);
  const Vec3 outline = kind == Kind::kEdge ? closestOnSegment(a, b, point)
                                           : a + closestOnOutline(polygon, point - a);
  return outline + unit(outline - point) * (kind == Kind::kEdge ? -2 * gap : 2 * gap);
}

Solid Solid::shifted(Vec3 by) const {
  return {kind, tier, {bounds.min + by, bounds.max + by}, a + by, b + by, radius, polygon};
}

int piecesOfEdge(double edge, double longest) {
  return static_cast<int>(std::min(std::ceil(edge / longest), 16.0));
}

void appendSolids(const Shape& shape, double coat, double longest, std::vector<Solid>& solids) {
  const Box bounds = widened(boundsOf(shape), coat);
  if (shape.kind == Shape::Kind::kBall)
    return solids.push_back({Solid::Kind::kBall, 0, bounds, shape.center, {}, shape.radius + coat});
  if (shape.kind == Shape::Kind::kBox) return solids.push_back({Solid::Kind::kBox, 0, bounds});
  solids.push_back({.kind = Solid::Kind::kInterior, .bounds = bounds, .polygon = shape.points});
  appendEdges(shape.points, coat, longest, solids);
}

void appendEdges(std::span<const Vec3> polygon, double coat, double longest,
                 std::vector<Solid>& solids) {
  Vec3 from = polygon.back();
  for (const Vec3& to : polygon) {
    const int pieces = piecesOfEdge(length(to - from), longest);
    for (int piece = 0; piece < pieces; ++piece) {
      const Vec3 start = from + (to - from) * piece / pieces,
                 end = from + (to - from) * (piece + 1) / pieces;
      if (start != end)
        solids.push_back(
            {Solid::Kind::kEdge, 0, widened(boxAround(start, end), 2 * coat), start, end, coat});
    }
    from = to;
  }
}

}  // namespace flockd
