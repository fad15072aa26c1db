#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_GIF
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD  // so that all processors decode a JPEG alike
#include <fmt/core.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>

#include "common/error.h"
#include "common/process.h"
#include "common/text.h"
#include "engine/scenario/drawings/drawing.h"

namespace flockd {
namespace {

constexpr int kPictureSide = 512;  // of the drawing
constexpr double kMostPicturePixels = 5e7;
constexpr int kLeastContrast = 64, kDarkest = 64;  // of 255

bool hasExtension(const std::string& name, std::string_view extension) {
  return equalIgnoringCase(std::filesystem::path(name).extension().string(), extension);
}

// From standard input, the program reads no other file that the SVG names.
std::string renderSvg(std::string_view svg) {
  const std::optional<std::string> png =
      filterThrough({"rsvg-convert", "--width=2048", "--height=2048", "--keep-aspect-ratio"}, svg,
                    "an SVG figure needs rsvg-convert (Debian's librsvg2-bin)");
  if (!png) throw InputError("bad_value", "it is not an SVG picture that rsvg-convert can draw");
  return *png;
}

class Picture {
 public:
  explicit Picture(std::string_view file) {
    const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
    const int size = static_cast<int>(file.size());
    if (stbi_info_from_memory(bytes, size, &width_, &height_, nullptr) != 0) {
      if (1.0 * width_ * std::abs(height_) > kMostPicturePixels)
        throw InputError("limit", "a picture may have at most 50 million pixels");
      pixels_.reset(stbi_load_from_memory(bytes, size, &width_, &height_, nullptr, 4));
    }
    if (!pixels_ || width_ == 0 || height_ == 0)
      throw InputError("bad_value", "it is not a whole PNG, JPEG, GIF or BMP picture");
    findBackground();
  }

  // The part that is lit, with at most kPictureSide pixels on a side.
  Drawing drawing() const {
    int left = width_, right = 0, top = height_, bottom = 0;
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) {
        if (!isLit(x, y)) continue;
        left = std::min(left, x), right = std::max(right, x + 1);
        top = std::min(top, y), bottom = y + 1;
      }
    }
    if (right == 0) throw InputError("bad_value", "nothing in it differs from its background");
    const int step = (std::max(right - left, bottom - top) + kPictureSide - 1) / kPictureSide;
    Drawing drawing((right - left + step - 1) / step, (bottom - top + step - 1) / step);
    for (int y = 0; y < drawing.height; ++y) {
      for (int x = 0; x < drawing.width; ++x)
        drawing.pixels[drawing.indexOf(x, y)] = lightOf(left + x * step, top + y * step, step);
    }
    return drawing;
  }

 private:
  const stbi_uc* at(int x, int y) const { return &pixels_.get()[4 * (size_t(y) * width_ + x)]; }

  // The most common colour of the border, or none if a part of the picture is transparent.
  void findBackground() {
    std::map<Light, int> counts;
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) {
        const stbi_uc* pixel = at(x, y);
        if (pixel[3] < 128) return;
        if (x == 0 || y == 0 || x + 1 == width_ || y + 1 == height_)
          ++counts[{pixel[0], pixel[1], pixel[2]}];
      }
    }
    background_ = std::ranges::max_element(counts, {}, [](auto& one) { return one.second; })->first;
  }

  bool isLit(int x, int y) const {
    const stbi_uc* pixel = at(x, y);
    if (!background_) return pixel[3] >= 128;
    const auto differs = [&](int channel) {
      return std::abs(pixel[channel] - (*background_)[channel]) >= kLeastContrast;
    };
    return differs(0) || differs(1) || differs(2);
  }

  // Of a square of pixels. No lamp shines black, so black ink becomes white light.
  std::optional<Light> lightOf(int left, int top, int side) const {
    std::array<int64_t, 3> sum{};
    int64_t lit = 0;
    for (int y = top; y < std::min(top + side, height_); ++y) {
      for (int x = left; x < std::min(left + side, width_); ++x) {
        if (!isLit(x, y)) continue;
        ++lit;
        for (int channel = 0; channel < 3; ++channel) sum[channel] += at(x, y)[channel];
      }
    }
    if (4 * lit < int64_t{side} * side) return std::nullopt;
    if (std::ranges::max(sum) < kDarkest * lit) return Light{255, 255, 255};
    const auto mean = [&](int channel) { return static_cast<uint8_t>(sum[channel] / lit); };
    return Light{mean(0), mean(1), mean(2)};
  }

  int width_ = 0, height_ = 0;
  std::unique_ptr<stbi_uc, void (*)(void*)> pixels_{nullptr, stbi_image_free};
  std::optional<Light> background_;
};

}  // namespace

bool namesPicture(const std::string& name) {
  return std::ranges::any_of(std::array{".svg", ".png", ".jpg", ".jpeg", ".gif", ".bmp"},
                             [&](const char* extension) { return hasExtension(name, extension); });
}

Drawing readPicture(const std::string& name, std::string_view bytes) {
  return (hasExtension(name, ".svg") ? Picture(renderSvg(bytes)) : Picture(bytes)).drawing();
}

}  // namespace flockd
