#pragma once

#include <string>

#include "viewer/draw/sprites.h"
#include "viewer/model/camera.h"
#include "viewer/model/scene.h"

namespace flockd::viewer {

struct Paint {
  Color fill, edge;
};

// Draws things of the world, through a camera, with smooth edges.
class Canvas {
 public:
  Canvas(ImDrawList& list, const Sprites& sprites, const Camera& camera, float ui_scale)
      : list_(list), sprites_(sprites), camera_(camera), ui_scale_(ui_scale) {}

  void line(Vec3 from, Vec3 to, Color color, float width = 1) const;
  void arrow(Pixel from, Pixel to, Color color, float width) const;
  void circle(Pixel center, float radius, Paint paint) const;
  void ball(Vec3 center, double radius, Paint paint) const;
  void box(const Box& box, Paint paint) const;
  void thing(const SceneThing& thing, Paint paint, Vec3 shift = {}) const;
  void label(Pixel center, const std::string& text, Color color) const;

  ImDrawList& list() const { return list_; }
  const Sprites& sprites() const { return sprites_; }
  const Camera& camera() const { return camera_; }
  float uiScale() const { return ui_scale_; }

 private:
  void cuboid(const Box& box, Paint paint) const;
  void face(const std::array<Vec3, 4>& corners, Color color, Vec3 shift = {}) const;

  ImDrawList& list_;
  const Sprites& sprites_;
  const Camera& camera_;
  float ui_scale_;
};

}  // namespace flockd::viewer
