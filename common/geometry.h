#pragma once

#include <algorithm>
#include <span>

#include "common/shape.h"

namespace flockd {

inline Shape ballAt(Vec3 center, double radius) { return {.center = center, .radius = radius}; }

// Of a size whose z is 0 in 2-D.
inline FLOCKD_HOST_DEVICE double shortestSide(Vec3 size) {
  return std::min({size.x, size.y, size.z > 0 ? size.z : size.x});
}

inline FLOCKD_HOST_DEVICE double longestSide(Vec3 size) {
  return std::max({size.x, size.y, size.z});
}

inline FLOCKD_HOST_DEVICE Box boxAround(Vec3 a, Vec3 b) {
  return {{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
          {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}};
}

inline FLOCKD_HOST_DEVICE Box widened(const Box& box, double by) {
  return {box.min - Vec3{by, by, by}, box.max + Vec3{by, by, by}};
}

// The widest on any axis: at most their distance, and above 0 only if they are apart.
inline FLOCKD_HOST_DEVICE double gapBetween(const Box& a, const Box& b) {
  return std::max(longestSide(b.min - a.max), longestSide(a.min - b.max));
}

inline FLOCKD_HOST_DEVICE bool overlap(const Box& a, const Box& b) { return gapBetween(a, b) <= 0; }

inline Box unionOf(const Box& a, const Box& b) {
  return {boxAround(a.min, b.min).min, boxAround(a.max, b.max).max};
}

Box boundsOf(std::span<const Vec3> points);  // of at least one
Box boundsOf(const Shape& shape);
Vec3 middleOf(const Shape& shape);  // of its bounds
Shape shifted(Shape shape, Vec3 by);

// The outline counts as inside, but for a polygon's, which may fall either way.
bool contains(const Box& box, Vec3 point);
bool contains(const Shape& shape, Vec3 point);
bool polygonContains(std::span<const Vec3> points, Vec3 point);

// The point itself, where it is inside.
Vec3 closestPoint(const Box& box, Vec3 point);
Vec3 closestPoint(const Shape& shape, Vec3 point);

Vec3 closestOnSegment(Vec3 from, Vec3 to, Vec3 point);
Vec3 closestOnOutline(std::span<const Vec3> polygon, Vec3 point);

// A quarter turn about z; for a vertical direction, along x.
inline FLOCKD_HOST_DEVICE Vec3 leftOf(Vec3 direction) {
  if (direction.x == 0 && direction.y == 0) return {direction.z, 0, 0};
  return {-direction.y, direction.x, 0};
}

inline FLOCKD_HOST_DEVICE Vec3 limited(Vec3 vector, double most) {
  const double size = length(vector);
  return size > most ? vector * (most / size) : vector;
}

// Without the part that goes into a surface.
inline FLOCKD_HOST_DEVICE Vec3 slideAlong(Vec3 vector, Vec3 normal) {
  const double into = dot(vector, normal);
  return into < 0 ? vector - normal * into : vector;
}

}  // namespace flockd
