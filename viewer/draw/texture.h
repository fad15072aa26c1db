#pragma once

#include <imgui.h>

#include <bit>
#include <span>

#include "viewer/model/palette.h"

namespace flockd::viewer {

// A picture in the current OpenGL context.
class Texture {
 public:
  enum class Filter { kSmooth, kBlocky };

  // Mesa 22's software renderer loses whole tiles when ImGui draws with BGRA.
  enum class Storage { kRgba, kBgra };

  explicit Texture(Filter filter, Storage storage = Storage::kRgba);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  // Row by row, from the top.
  void load(std::span<const Color> pixels, size_t width);

  void bind() const;
  ImTextureID id() const { return std::bit_cast<ImTextureID>(uintptr_t{name_}); }

 private:
  Storage storage_;
  unsigned name_ = 0;
  int width_ = 0, height_ = 0;
};

}  // namespace flockd::viewer
