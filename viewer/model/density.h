#pragma once

#include <span>
#include <vector>

#include "viewer/model/marks.h"

namespace flockd::viewer {

// A picture of more agents than shapes could show. Each cell has the mean colour of its agents,
// and is the brighter the more it holds.
class DensityImage {
 public:
  void begin(const Viewport& viewport);

  // `weight` is how many agents each mark stands for.
  void add(std::span<const Mark> marks, float weight);

  // `afterglow` is the share of this picture that stays in the next, which leaves trails.
  void develop(float afterglow);

  unsigned width() const { return width_; }
  std::span<const Color> pixels() const { return pixels_; }

  // Where it goes in the window.
  Viewport extent() const;

 private:
  // Red, green and blue times the weight, and the weight.
  using WeightedColor = float __attribute__((vector_size(16)));

  static WeightedColor weightedColorOf(Color color);
  float typicalWeight() const;

  Pixel origin_;
  float cell_size_ = 1;
  unsigned width_ = 0, height_ = 0;
  std::vector<WeightedColor> light_;
  std::vector<Color> pixels_;
};

}  // namespace flockd::viewer
