#pragma once

#include <imgui.h>

#include <bit>
#include <span>

#include "viewer/model/palette.h"

namespace flockd {

// A picture in the current OpenGL context. It is stored as BGRA, which SFML's textures cannot be,
// because Mesa's software renderer draws that twice as fast.
class Texture {
 public:
  enum class Filter { kSmooth, kBlocky };

  explicit Texture(Filter filter);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  // Row by row, from the top.
  void load(std::span<const Color> pixels, size_t width);

  ImTextureID id() const { return std::bit_cast<ImTextureID>(uintptr_t{name_}); }

 private:
  unsigned name_ = 0;
  int width_ = 0, height_ = 0;
};

}  // namespace flockd
