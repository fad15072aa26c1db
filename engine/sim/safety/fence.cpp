#include "engine/sim/safety/fence.h"

#include "common/geometry.h"

namespace flockd {
namespace {

std::optional<Plane> planeOfHit(const Terrain& terrain, Vec3 from, Vec3 move, double spare) {
  if (spare > 0) move += unit(move) * spare;
  const std::optional<Hit> hit = terrain.cast(from, move);
  if (!hit) return std::nullopt;
  // The coat takes a move that runs along an edge's own line past its end.
  return Plane{-hit->normal, -dot(hit->normal, move) * hit->share - terrain.coat() - spare};
}

}  // namespace

Fence::Fence(const Settings& settings)
    : dimensions_(settings.space().dimensions()), rounding_(length(settings.space().quantum())) {
  const Space space = settings.space();
  const std::optional<Shape>& geofence = settings.safety.geofence;
  const uint32_t last = space.wraps() ? UINT32_MAX : Space::kFarWall;
  box_ = {{}, space.point({last, last, last})};
  if (!geofence) {
    if (space.wraps()) box_ = widened(box_, INFINITY);
    return;
  }
  const Box bounds = boundsOf(*geofence);
  box_ = {closestPoint(box_, bounds.min), closestPoint(box_, bounds.max)};
  if (geofence->kind == Shape::Kind::kBall) ball_ = geofence;
  if (geofence->kind == Shape::Kind::kPolygon)
    polygon_.emplace(Space(space.size(), false), std::vector{*geofence}, nullptr);
}

bool Fence::contains(Vec3 point) const {
  if (!flockd::contains(widened(box_, rounding_), point)) return false;
  if (ball_) return length(point - ball_->center) <= ball_->radius + rounding_;
  return !polygon_ || (polygon_->contains(point) && !polygon_->cast(point, {}));
}

bool Fence::mayBeNear(Vec3 point, double distance) const {
  for (int axis = 0; axis < dimensions_; ++axis) {
    if (point[axis] - distance < box_.min[axis] || point[axis] + distance > box_.max[axis])
      return true;
  }
  return polygon_ || (ball_ && length(point - ball_->center) + distance > ball_->radius);
}

std::optional<Plane> Fence::crossedBy(Vec3 from, Vec3 move, double spare) const {
  const Vec3 end = from + move;
  for (int axis = 0; axis < dimensions_; ++axis) {
    Vec3 outward;
    outward[axis] = 1;
    if (move[axis] > 0 && end[axis] > box_.max[axis] - spare)
      return Plane{outward, box_.max[axis] - from[axis] - spare};
    if (move[axis] < 0 && end[axis] < box_.min[axis] + spare)
      return Plane{-outward, from[axis] - box_.min[axis] - spare};
  }
  if (polygon_) return planeOfHit(*polygon_, from, move, spare);
  if (!ball_) return std::nullopt;
  const Vec3 before = from - ball_->center, after = end - ball_->center;
  if (length(after) + spare <= std::max(ball_->radius, length(before))) return std::nullopt;
  return Plane{unit(after), ball_->radius - dot(unit(after), before) - spare};
}

std::optional<Plane> barrierAcross(const Fence& fence, const Terrain* terrain, Vec3 from, Vec3 move,
                                   double spare) {
  const std::optional<Plane> crossed = fence.crossedBy(from, move, spare);
  return crossed || terrain == nullptr ? crossed : planeOfHit(*terrain, from, move, spare);
}

}  // namespace flockd
