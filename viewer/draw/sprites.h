#pragma once

#include <vector>

#include "viewer/draw/imgui_values.h"
#include "viewer/draw/texture.h"
#include "viewer/model/scene_view.h"

namespace flockd::viewer {

// Smooth shapes for one triangle each: their edges are in a texture, drawn at several sizes.
// Multisampling would cost a software renderer several times as much.
class Sprites {
 public:
  static constexpr float kLargest = 36;  // pixels from centre to tip, beyond which edges blur

  // The triangle that a shape is drawn on, in its own units: the corner ahead, and one behind.
  struct Hull {
    Pixel tip, corner;
  };

  Sprites();

  // The list must have this texture. `ahead` is from the centre to the tip, and `half_width` is
  // its length when it is not foreshortened.
  void draw(ImDrawList& list, AgentShape kind, Pixel center, Pixel ahead, float half_width,
            Color color) const;

  void drawDisc(ImDrawList& list, Pixel center, float radius, Color color) const {
    draw(list, AgentShape::kDisc, center, {radius, 0}, radius, color);
  }

  // A piece of a line.
  void drawStroke(ImDrawList& list, Pixel from, Pixel to, float width, Color from_color,
                  Color to_color) const;

  ImTextureID texture() const { return atlas_.id(); }

 private:
  Texture atlas_{Texture::Filter::kSmooth};
  std::vector<Hull> hulls_;  // of each kind at each size
};

}  // namespace flockd::viewer
