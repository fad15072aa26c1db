#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/json_fwd.h"
#include "engine/sim/formations/figure.h"

// Text and pictures as figures. Each function throws InputError.
namespace flockd {

// Pixels, row by row from the top. Those that are part of the figure have a light.
struct Drawing {
  static constexpr int kLongestSide = 4096, kMostPixels = 1 << 20;

  Drawing(int of_width, int of_height)
      : width(of_width), height(of_height), pixels(static_cast<size_t>(width) * height) {}

  size_t indexOf(int x, int y) const { return static_cast<size_t>(y) * width + x; }

  int width, height;
  std::vector<std::optional<Light>> pixels;
};

// In bold letters, with each line centred.
Drawing drawText(std::string_view text);

// Whether a file of that name is one of the pictures that readPicture() takes.
bool namesPicture(const std::string& name);

// All that differs from the background of an SVG, PNG, JPEG, GIF or BMP file.
Drawing readPicture(const std::string& name, std::string_view bytes);

// A drawing as a scenario holds it: a text for each row, of runs such as "12 3#ff8800", which is
// 12 pixels of background and then 3 orange ones.
Json rowsOf(const Drawing& drawing);
Drawing readRows(const Json& rows);

// "#rrggbb".
std::optional<Light> parseLight(std::string_view text);
std::string textOf(Light light);

// So many of a drawing's pixels, as far apart as can be found.
struct Stipple {
  Figure figure;       // x counts to the right and y downwards, in pixels
  double spacing = 0;  // no two are closer
};
Stipple stipple(const Drawing& drawing, size_t count);

}  // namespace flockd
