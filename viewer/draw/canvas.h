#pragma once

#include <imgui.h>

#include <bit>
#include <string>

#include "viewer/model/camera.h"
#include "viewer/model/scene.h"

namespace flockd {

inline ImU32 packed(Color color) { return std::bit_cast<ImU32>(color); }
inline ImVec2 toImGui(Pixel at) { return {at.x, at.y}; }

struct Paint {
  Color fill, edge;
};

// Draws things of the world, through a camera, with smooth edges.
class Canvas {
 public:
  Canvas(ImDrawList& list, const Camera& camera, float ui_scale)
      : list_(list), camera_(camera), ui_scale_(ui_scale) {}

  void line(Vec3 from, Vec3 to, Color color, float width = 1) const;
  void arrow(Pixel from, Pixel to, Color color, float width) const;
  void circle(Pixel center, float radius, Paint paint) const;
  void ball(Vec3 center, double radius, Paint paint) const;
  void box(const Box& box, Paint paint) const;
  void thing(const SceneThing& thing, Paint paint, Vec3 shift = {}) const;
  void label(Pixel center, const std::string& text, Color color) const;

  ImDrawList& list() const { return list_; }
  const Camera& camera() const { return camera_; }
  float uiScale() const { return ui_scale_; }

 private:
  void cuboid(const Box& box, Paint paint) const;
  void face(const std::array<Vec3, 4>& corners, Color color, Vec3 shift = {}) const;

  ImDrawList& list_;
  const Camera& camera_;
  float ui_scale_;
};

}  // namespace flockd
