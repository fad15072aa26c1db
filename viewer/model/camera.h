#pragma once

#include "common/shape.h"

namespace flockd::viewer {

// A place in the window, from its top left corner.
struct Pixel {
  float x = 0, y = 0;

  bool operator==(const Pixel&) const = default;
  friend Pixel operator+(Pixel a, Pixel b) { return {a.x + b.x, a.y + b.y}; }
  friend Pixel operator-(Pixel a, Pixel b) { return {a.x - b.x, a.y - b.y}; }
  friend Pixel operator*(Pixel a, float k) { return {a.x * k, a.y * k}; }
  friend float length(Pixel a) { return std::sqrt(a.x * a.x + a.y * a.y); }
};

struct Viewport {
  Pixel min, max{1, 1};

  Pixel size() const { return max - min; }
  Pixel center() const { return (min + max) * 0.5F; }
  bool contains(Pixel at, float margin = 0) const {
    return at.x >= min.x - margin && at.x < max.x + margin && at.y >= min.y - margin &&
           at.y < max.y + margin;
  }
  bool operator==(const Viewport&) const = default;
};

struct Projection {
  Pixel at;
  float scale = 0;  // pixels for a unit of length at that depth; 0 behind the camera
};

// The part of a camera that projects, in single precision about its target.
struct Projector {
  static constexpr float kNearest = 0.05F;  // as a share of the distance to the target

  // Distance ahead of the eye, as a share of the target's. Always 1 in 2-D.
  float depth(Vec3f from_target) const { return 1 + dot(from_target, recession); }
  Pixel across(Vec3f direction) const { return {dot(direction, right), dot(direction, down)}; }

  Projection project(Vec3f from_target) const {
    const float ahead = depth(from_target);
    const float scale = ahead >= kNearest ? zoom / ahead : 0;
    return {center + across(from_target) * scale, scale};
  }

  bool operator==(const Projector&) const = default;

  Vec3f right{1, 0, 0}, down{0, 1, 0}, recession;
  Pixel center;
  float zoom = 1;
};

// Looks straight down on a 2-D world, with y downwards unless it is told otherwise. Orbits a 3-D
// one, with z upwards.
class Camera {
 public:
  // Each shows the whole world, unless the user has moved the camera and the world is the same.
  void setWorld(Vec3 size, bool y_is_up = false);
  void setViewport(const Viewport& viewport);

  void showWorld();
  void show(const Box& box);
  void lookAt(Vec3 point);
  void zoomAt(Pixel fixed, double factor);
  void pan(Pixel drag);
  void orbit(Pixel drag);
  void turnTo(double yaw_degrees, double pitch_degrees);
  void lookAlong(Vec3 axis);  // from the end that is nearer

  // Goes a share of the way to the pose of another camera, unless it is within a pixel of it.
  void approach(const Camera& goal, double share);

  Projection project(Vec3 point) const { return projector_.project((point - target_).as<float>()); }

  // The point under a pixel, at the depth of the target or of another point.
  Vec3 unproject(Pixel at) const { return unproject(at, target_); }
  Vec3 unproject(Pixel at, Vec3 level_with) const;

  // Holds all that can be seen. In 3-D it ends where the haze does.
  Box visibleBox() const;

  // The part of the viewport that the world may cover, in whole pixels.
  Viewport coveredPart() const;

  // Where a box of a 2-D world is.
  Viewport onScreen(const Box& box) const;

  bool hasDepth() const { return world_.z > 0; }
  Vec3 world() const { return world_; }
  Vec3 target() const { return target_; }
  const Viewport& viewport() const { return viewport_; }
  const Projector& projector() const { return projector_; }
  double zoom() const { return zoom_; }

  bool operator==(const Camera&) const = default;

 private:
  double distance() const;
  double zoomToFit(const Box& box) const;
  void settle();

  Vec3 world_{1, 1, 0}, target_;
  Viewport viewport_;
  double zoom_ = 1;                   // pixels for a unit of length at the target
  double yaw_ = -0.5, pitch_ = 0.36;  // radians
  bool shows_world_ = true, y_is_up_ = false;
  Projector projector_;
};

}  // namespace flockd::viewer
