#include "common/geometry.h"

#include <algorithm>

namespace flockd {

bool polygonContains(std::span<const Vec3> points, Vec3 point) {
  bool inside = false;
  Vec3 from = points.back();
  for (const Vec3& to : points) {
    if ((from.y > point.y) != (to.y > point.y) &&
        point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)) {
      inside = !inside;
    }
    from = to;
  }
  return inside;
}

Box boundsOf(std::span<const Vec3> points) {
  Box bounds{points.front(), points.front()};
  for (const Vec3& point : points) bounds = unionOf(bounds, {point, point});
  return bounds;
}

Box boundsOf(const Shape& shape) {
  if (shape.kind == Shape::Kind::kBall) return widened({shape.center, shape.center}, shape.radius);
  return shape.kind == Shape::Kind::kBox ? shape.box : boundsOf(shape.points);
}

Vec3 middleOf(const Shape& shape) {
  if (shape.kind == Shape::Kind::kBall) return shape.center;
  const Box bounds = boundsOf(shape);
  return (bounds.min + bounds.max) / 2;
}

Shape shifted(Shape shape, Vec3 by) {
  if (shape.kind == Shape::Kind::kBall) shape.center += by;
  if (shape.kind == Shape::Kind::kBox) shape.box = {shape.box.min + by, shape.box.max + by};
  for (Vec3& point : shape.points) point += by;
  return shape;
}

bool contains(const Box& box, Vec3 point) { return overlap(box, {point, point}); }

bool contains(const Shape& shape, Vec3 point) {
  if (shape.kind == Shape::Kind::kBox) return contains(shape.box, point);
  if (shape.kind == Shape::Kind::kPolygon) return polygonContains(shape.points, point);
  return dot(point - shape.center, point - shape.center) <= shape.radius * shape.radius;
}

Vec3 closestPoint(const Box& box, Vec3 point) {
  return {std::clamp(point.x, box.min.x, box.max.x), std::clamp(point.y, box.min.y, box.max.y),
          std::clamp(point.z, box.min.z, box.max.z)};
}

Vec3 closestPoint(const Shape& shape, Vec3 point) {
  if (shape.kind == Shape::Kind::kBox) return closestPoint(shape.box, point);
  if (contains(shape, point)) return point;
  if (shape.kind == Shape::Kind::kPolygon) return closestOnOutline(shape.points, point);
  return shape.center + limited(point - shape.center, shape.radius);
}

Vec3 closestOnSegment(Vec3 from, Vec3 to, Vec3 point) {
  const Vec3 along = to - from;
  const double length2 = dot(along, along);
  return length2 > 0 ? from + along * std::clamp(dot(point - from, along) / length2, 0.0, 1.0)
                     : from;
}

Vec3 closestOnOutline(std::span<const Vec3> polygon, Vec3 point) {
  Vec3 from = polygon.back(), best = from;
  for (const Vec3& to : polygon) {
    const Vec3 near = closestOnSegment(from, to, point);
    if (dot(near - point, near - point) < dot(best - point, best - point)) best = near;
    from = to;
  }
  return best;
}

}  // namespace flockd
