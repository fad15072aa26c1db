#pragma once

#include <SFML/Graphics/Shader.hpp>

#include "viewer/draw/texture.h"
#include "viewer/model/camera.h"

namespace flockd::viewer {

// A large picture that covers what is below it. Mesa's software renderer draws one three times as
// fast as ImGui would, if it is stored as BGRA and the shader does nothing but copy.
class OpaqueImage {
 public:
  OpaqueImage();

  // It is stretched over `extent`, of which the part `shown` is drawn.
  void load(std::span<const Color> pixels, size_t width, const Viewport& extent,
            const Viewport& shown);
  void draw(ImDrawList& list);

 private:
  void render() const;

  Texture texture_{Texture::Filter::kSmooth, Texture::Storage::kBgra};
  sf::Shader shader_;
  Viewport extent_, shown_;
};

}  // namespace flockd::viewer
