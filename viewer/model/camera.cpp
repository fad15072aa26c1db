#include "viewer/model/camera.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "viewer/model/geometry.h"

namespace flockd::viewer {
namespace {

constexpr double kFocalLength = 1.5;  // in heights of the viewport
constexpr double kFilledShare = 0.97;
constexpr double kRadiansPerPixel = 0.006;
constexpr double kSteepestPitch = 1.55;
constexpr double kLeastZoom = 0.25, kMostZoom = 1e6;  // times that which shows the world

}  // namespace

void Camera::setWorld(Vec3 size, bool y_is_up) {
  if (size == world_ && y_is_up == y_is_up_) return;
  y_is_up_ = y_is_up;
  world_ = size;
  showWorld();
}

void Camera::setViewport(const Viewport& viewport) {
  if (viewport == viewport_ || viewport.size().x < 1 || viewport.size().y < 1) return;
  viewport_ = viewport;
  shows_world_ ? showWorld() : settle();
}

void Camera::showWorld() {
  show({{}, world_});
  shows_world_ = true;
}

void Camera::show(const Box& box) {
  settle();
  zoom_ = zoomToFit(box);
  lookAt(middleOf(box));
}

void Camera::lookAt(Vec3 point) {
  target_ = point;
  shows_world_ = false;
  settle();
}

void Camera::zoomAt(Pixel fixed, double factor) {
  const Vec3 before = unproject(fixed);
  zoom_ *= factor;
  settle();
  lookAt(target_ + before - unproject(fixed));
}

void Camera::pan(Pixel drag) { lookAt(unproject(viewport_.center() - drag)); }

void Camera::orbit(Pixel drag) {
  yaw_ -= drag.x * kRadiansPerPixel;
  pitch_ = std::clamp(pitch_ + drag.y * kRadiansPerPixel, -kSteepestPitch, kSteepestPitch);
  settle();
}

void Camera::turnTo(double yaw_degrees, double pitch_degrees) {
  yaw_ = yaw_degrees * std::numbers::pi / 180;
  pitch_ = std::clamp(pitch_degrees * std::numbers::pi / 180, -kSteepestPitch, kSteepestPitch);
  settle();
}

void Camera::lookAlong(Vec3 axis) {
  if (!hasDepth() || !(length(axis) > 0)) return;
  const Vec3 forward = unit(dot(axis, projector_.recession.as<double>()) < 0 ? -axis : axis);
  yaw_ += std::remainder(std::atan2(-forward.x, forward.y) - yaw_, 2 * std::numbers::pi);
  pitch_ = std::clamp(std::atan2(-forward.z, std::hypot(forward.x, forward.y)), -kSteepestPitch,
                      kSteepestPitch);
  settle();
}

void Camera::approach(const Camera& goal, double share) {
  const double growth = std::log(goal.zoom_ / zoom_);
  const double turn = std::abs(goal.yaw_ - yaw_) + std::abs(goal.pitch_ - pitch_);
  const double pixels =
      length(goal.target_ - target_) * zoom_ + (std::abs(growth) + turn) * viewport_.size().y;
  if (pixels < 1) return;
  zoom_ *= std::exp(share * growth);
  yaw_ += share * (goal.yaw_ - yaw_);
  pitch_ += share * (goal.pitch_ - pitch_);
  lookAt(target_ + (goal.target_ - target_) * share);
}

Vec3 Camera::unproject(Pixel at, Vec3 level_with) const {
  const Vec3 recession = projector_.recession.as<double>();
  const double beyond = dot(level_with - target_, recession);
  const Pixel offset = at - projector_.center;
  const Vec3 aside =
      projector_.right.as<double>() * offset.x + projector_.down.as<double>() * offset.y;
  return target_ + unit(recession) * (beyond * distance()) + aside * ((1 + beyond) / zoom_);
}

Box Camera::visibleBox() const {
  if (!hasDepth()) return boxAround(unproject(viewport_.min), unproject(viewport_.max));
  const double reach = 1.1 * distance();
  return {target_ - Vec3{reach, reach, reach}, target_ + Vec3{reach, reach, reach}};
}

Viewport Camera::coveredPart() const {
  if (hasDepth()) return viewport_;
  const auto inside = [this](Pixel at) {
    return Pixel{std::clamp(std::round(at.x), viewport_.min.x, viewport_.max.x),
                 std::clamp(std::round(at.y), viewport_.min.y, viewport_.max.y)};
  };
  const Viewport world = onScreen({{}, world_});
  return {inside(world.min), inside(world.max)};
}

Viewport Camera::onScreen(const Box& box) const {
  Viewport corners{project(box.min).at, project(box.max).at};
  if (y_is_up_) std::swap(corners.min.y, corners.max.y);
  return corners;
}

double Camera::distance() const { return kFocalLength * viewport_.size().y / zoom_; }

// A corner lands at zoom * aside / (1 + zoom * ahead / focal length), solved here for the zoom.
double Camera::zoomToFit(const Box& box) const {
  const Pixel room = viewport_.size() * static_cast<float>(kFilledShare / 2);
  const Vec3 forward = unit(projector_.recession.as<double>());
  double extent = std::numeric_limits<float>::min();
  for (const Vec3 corner : cornersOf(box)) {
    const Vec3 offset = corner - middleOf(box);
    const Pixel aside = projector_.across(offset.as<float>());
    const double ahead = dot(offset, forward) / (kFocalLength * viewport_.size().y);
    extent =
        std::max({extent, std::abs(aside.x) / room.x - ahead, std::abs(aside.y) / room.y - ahead});
  }
  return 1 / extent;
}

void Camera::settle() {
  projector_ = {.center = viewport_.center()};
  if (y_is_up_) projector_.down.y = -1;
  Vec3 forward;
  if (hasDepth()) {
    const Vec3 right{std::cos(yaw_), std::sin(yaw_), 0};
    forward = {-right.y * std::cos(pitch_), right.x * std::cos(pitch_), -std::sin(pitch_)};
    projector_.right = right.as<float>();
    projector_.down = cross(forward, right).as<float>();
    projector_.recession = forward.as<float>();
  }
  const double whole = zoomToFit({{}, world_});
  zoom_ = std::clamp(zoom_, whole * kLeastZoom, whole * kMostZoom);
  target_ = closestPoint(Box{{}, world_}, target_);
  projector_.zoom = static_cast<float>(zoom_);
  projector_.recession = (forward / distance()).as<float>();
}

}  // namespace flockd::viewer
