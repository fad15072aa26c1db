#include "engine/sim/terrain/solid.h"

#include <algorithm>

#include "engine/sim/terrain/geometry.h"

namespace flockd {
namespace {

std::optional<Hit> castAtBall(Vec3 center, double radius, Vec3 from, Vec3 move) {
  const Vec3 outward = from - center;
  const double outside = dot(outward, outward) - radius * radius, closing = -dot(outward, move);
  if (outside <= 0) return Hit{0, unit(outward)};
  const double discriminant = closing * closing - dot(move, move) * outside;
  if (closing <= 0 || discriminant < 0) return std::nullopt;
  const double share = outside / (closing + std::sqrt(discriminant));
  if (share > 1) return std::nullopt;
  return Hit{share, unit(outward + move * share)};
}

std::optional<Hit> castAtBox(const Box& box, Vec3 from, Vec3 move) {
  Hit entry;
  double exit = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (move[axis] == 0) {
      if (from[axis] < box.min[axis] || from[axis] > box.max[axis]) return std::nullopt;
      continue;
    }
    const double low = (box.min[axis] - from[axis]) / move[axis],
                 high = (box.max[axis] - from[axis]) / move[axis];
    exit = std::min(exit, std::max(low, high));
    if (std::min(low, high) <= entry.share) continue;
    entry = {std::min(low, high), {}};
    entry.normal[axis] = move[axis] > 0 ? -1 : 1;
  }
  return entry.share <= exit ? std::optional(entry) : std::nullopt;
}

// An edge is a thin box in its own frame.
std::optional<Hit> castAtEdge(const Solid& edge, Vec3 from, Vec3 move) {
  const Vec3 along = unit(edge.b - edge.a), across = leftOf(along);
  const auto turned = [&](Vec3 vector) { return Vec3{dot(vector, along), dot(vector, across), 0}; };
  const Box box = widened({{}, {dot(edge.b - edge.a, along), 0, 0}}, edge.radius);
  std::optional<Hit> hit = castAtBox(box, turned(from - edge.a), turned(move));
  // The end of a piece is no surface to slide along.
  if (hit) hit->normal = across * (dot(from - edge.a, across) < 0 ? -1 : 1);
  return hit;
}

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

}  // namespace

bool Solid::contains(Vec3 point) const {
  if (!flockd::contains(bounds, point)) return false;
  return kind == Kind::kInterior ? polygonContains(polygon, point - a)
                                 : cast(point, {}).has_value();
}

std::optional<Hit> Solid::cast(Vec3 from, Vec3 move) const {
  if (kind == Kind::kBall) return castAtBall(a, radius, from, move);
  if (kind == Kind::kBox) return castAtBox(bounds, from, move);
  if (kind == Kind::kEdge) return castAtEdge(*this, from, move);
  return std::nullopt;
}

std::optional<Vec3> Solid::closestTo(Vec3 point) const {
  if (kind == Kind::kBall) return a + limited(point - a, radius);
  if (kind == Kind::kBox) return closestPoint(bounds, point);
  if (kind == Kind::kEdge) return closestOnSegment(a, b, point);
  return std::nullopt;
}

Vec3 Solid::exitFrom(Vec3 point, double gap, int dimensions) const {
  if (kind == Kind::kBox) return exitFromBox(bounds, point, gap, dimensions);
  if (kind == Kind::kBall)
    return a + (point == a ? Vec3{1, 0, 0} : unit(point - a)) * (radius + gap);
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
  Vec3 from = shape.points.back();
  for (const Vec3& to : shape.points) {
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
