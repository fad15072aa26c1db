// Pixels are taken in order, each unless it is within some radius of one taken before. The outline
// comes first, so edges are sharp and thin lines are kept. The radius is the largest that gives
// enough points.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "engine/scenario/drawings/drawing.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

constexpr int kEnlargedSide = 512;  // an icon is enlarged to about this

struct Pixel {
  int x, y;
};

Drawing enlarged(const Drawing& small) {
  const int times = std::max(kEnlargedSide / std::max({small.width, small.height, 1}), 1);
  Drawing large(small.width * times, small.height * times);
  for (int y = 0; y < large.height; ++y) {
    for (int x = 0; x < large.width; ++x)
      large.pixels[large.indexOf(x, y)] = small.pixels[small.indexOf(x / times, y / times)];
  }
  return large;
}

class Stippler {
 public:
  explicit Stippler(const Drawing& drawing) : drawing_(enlarged(drawing)) {
    std::vector<bool> is_listed(drawing_.pixels.size());
    forEachLit([&](Pixel pixel) { traceOutline(pixel, is_listed); });
    forEachLit([&](Pixel pixel) {
      if (!isOnOutline(pixel)) order_.push_back(pixel);
    });
  }

  size_t litPixels() const { return order_.size(); }

  Stipple take(size_t count) const {
    int enough = 1,
        too_wide = 1 + drawing_.width * drawing_.width + drawing_.height * drawing_.height;
    while (too_wide - enough > 1) {
      // In the middle by ratio, since small radii are the usual ones.
      const int tried = std::max(enough + 1, static_cast<int>(std::sqrt(1.0 * enough * too_wide)));
      (spacedBy(tried).size() >= count ? enough : too_wide) = tried;
    }
    const std::vector<Pixel> pixels = spacedBy(enough);
    // A gap shows least inside, so the outline stays whole if it can.
    size_t whole = std::ranges::count_if(pixels, [&](Pixel one) { return isOnOutline(one); });
    if (whole >= count) whole = 0;
    Stipple stipple{.spacing = std::sqrt(enough)};
    for (size_t i = 0; i < count; ++i) {
      const Pixel pixel =
          pixels[i < whole ? i : whole + (i - whole) * (pixels.size() - whole) / (count - whole)];
      stipple.figure.points.push_back({1.0 * pixel.x, 1.0 * pixel.y});
      stipple.figure.lights.push_back(lightAt(pixel));
    }
    return stipple;
  }

 private:
  bool isLit(int x, int y) const {
    return x >= 0 && y >= 0 && x < drawing_.width && y < drawing_.height &&
           drawing_.pixels[drawing_.indexOf(x, y)];
  }
  bool isOnOutline(Pixel at) const {
    const auto [x, y] = at;
    return isLit(x, y) &&
           !(isLit(x - 1, y) && isLit(x + 1, y) && isLit(x, y - 1) && isLit(x, y + 1));
  }

  void forEachLit(auto visit) const {
    for (int y = 0; y < drawing_.height; ++y) {
      for (int x = 0; x < drawing_.width; ++x) {
        if (isLit(x, y)) visit(Pixel{x, y});
      }
    }
  }

  // Depth first, which walks along the outline, so that its points are evenly spaced.
  void traceOutline(Pixel start, std::vector<bool>& is_listed) {
    if (!isOnOutline(start)) return;
    for (std::vector<Pixel> open{start}; !open.empty();) {
      const Pixel at = open.back();
      open.pop_back();
      if (!isOnOutline(at) || is_listed[drawing_.indexOf(at.x, at.y)]) continue;
      is_listed[drawing_.indexOf(at.x, at.y)] = true;
      order_.push_back(at);
      for (const Pixel step :
           {Pixel{-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, -1}, {-1, 0}, {0, 1}, {1, 0}})
        open.push_back({at.x + step.x, at.y + step.y});
    }
  }

  std::vector<Pixel> spacedBy(int radius2) const {
    stopIfAbandoned();
    const int reach = static_cast<int>(std::sqrt(radius2 - 1));
    std::vector<uint8_t> is_covered(drawing_.pixels.size());
    std::vector<Pixel> taken;
    for (const Pixel& at : order_) {
      if (is_covered[drawing_.indexOf(at.x, at.y)] != 0) continue;
      taken.push_back(at);
      for (int y = std::max(at.y - reach, 0); y <= std::min(at.y + reach, drawing_.height - 1);
           ++y) {
        const int half = static_cast<int>(std::sqrt(radius2 - 1 - (y - at.y) * (y - at.y)));
        const int left = std::max(at.x - half, 0),
                  right = std::min(at.x + half + 1, drawing_.width);
        std::fill_n(&is_covered[drawing_.indexOf(left, y)], right - left, 1);
      }
    }
    return taken;
  }

  // The outline itself is blended with the background, so its colour is taken from just inside.
  Light lightAt(Pixel at) const {
    for (const int steps : {3, 2, 1}) {
      for (int side = 0; side < 9 && isOnOutline(at); ++side) {
        const int dx = side % 3 - 1, dy = side / 3 - 1;
        const Pixel inner{at.x + steps * dx, at.y + steps * dy};
        if (!isLit(at.x - dx, at.y - dy) && isLit(inner.x, inner.y) && !isOnOutline(inner))
          at = inner;
      }
    }
    return *drawing_.pixels[drawing_.indexOf(at.x, at.y)];
  }

  Drawing drawing_;
  std::vector<Pixel> order_;
};

}  // namespace

Stipple stipple(const Drawing& drawing, size_t count) {
  const Stippler stippler(drawing);
  if (stippler.litPixels() == 0) throw InputError("bad_value", "it has nothing to draw");
  return stippler.take(std::min(count, stippler.litPixels()));
}

}  // namespace flockd
