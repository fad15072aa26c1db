#pragma once

#include "common/geometry.h"
#include "engine/sim/terrain/solid.h"

// Where a straight move first touches one solid.
namespace flockd {

inline FLOCKD_HOST_DEVICE std::optional<Hit> castAtBall(Vec3 center, double radius, Vec3 from,
                                                        Vec3 move) {
  const Vec3 outward = from - center;
  const double outside = dot(outward, outward) - radius * radius, closing = -dot(outward, move);
  if (outside <= 0) return Hit{0, unit(outward)};
  const double discriminant = closing * closing - dot(move, move) * outside;
  if (closing <= 0 || discriminant < 0) return std::nullopt;
  const double share = outside / (closing + std::sqrt(discriminant));
  if (share > 1) return std::nullopt;
  return Hit{share, unit(outward + move * share)};
}

inline FLOCKD_HOST_DEVICE std::optional<Hit> castAtHollow(Vec3 center, double radius, Vec3 from,
                                                          Vec3 move) {
  const Vec3 outward = from - center, end = outward + move;
  const double inside = radius * radius - dot(outward, outward), leaving = dot(outward, move);
  if (inside <= 0) return Hit{0, -unit(outward)};
  if (dot(end, end) < radius * radius) return std::nullopt;
  const double share = std::min(
      (std::sqrt(leaving * leaving + dot(move, move) * inside) - leaving) / dot(move, move), 1.0);
  return Hit{share, -unit(outward + move * share)};
}

inline FLOCKD_HOST_DEVICE std::optional<Hit> castAtBox(const Box& box, Vec3 from, Vec3 move) {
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
inline FLOCKD_HOST_DEVICE std::optional<Hit> castAtEdge(const Solid& edge, Vec3 from, Vec3 move) {
  const Vec3 along = unit(edge.b - edge.a), across = leftOf(along);
  const auto turned = [&](Vec3 vector) { return Vec3{dot(vector, along), dot(vector, across), 0}; };
  const Box box = widened({{}, {dot(edge.b - edge.a, along), 0, 0}}, edge.radius);
  std::optional<Hit> hit = castAtBox(box, turned(from - edge.a), turned(move));
  // The end of a piece is no surface to slide along.
  if (hit) hit->normal = across * (dot(from - edge.a, across) < 0 ? -1 : 1);
  return hit;
}

// A move that starts inside hits at once.
inline FLOCKD_HOST_DEVICE std::optional<Hit> castAt(const Solid& solid, Vec3 from, Vec3 move) {
  if (solid.kind == Solid::Kind::kBall) return castAtBall(solid.a, solid.radius, from, move);
  if (solid.kind == Solid::Kind::kBox) return castAtBox(solid.bounds, from, move);
  if (solid.kind == Solid::Kind::kEdge) return castAtEdge(solid, from, move);
  if (solid.kind == Solid::Kind::kHollow) return castAtHollow(solid.a, solid.radius, from, move);
  return std::nullopt;
}

}  // namespace flockd
