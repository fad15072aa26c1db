#pragma once

#include "viewer/draw/canvas.h"
#include "viewer/draw/texture.h"

namespace flockd {

// Smooth shapes for one triangle each: their edges are in a texture, drawn at several sizes.
// Multisampling would cost a software renderer several times as much.
class Sprites {
 public:
  enum class Kind { kDart, kDisc };

  Sprites();

  // The list must have this texture. `ahead` is from the centre to the tip, and `half_width` is
  // its length when it is not foreshortened.
  void draw(ImDrawList& list, Kind kind, Pixel center, Pixel ahead, float half_width,
            Color color) const;

  // A piece of a line.
  void drawStroke(ImDrawList& list, Pixel from, Pixel to, float width, Color from_color,
                  Color to_color) const;

  ImTextureID texture() const { return atlas_.id(); }

 private:
  Texture atlas_{Texture::Filter::kSmooth};
};

}  // namespace flockd
