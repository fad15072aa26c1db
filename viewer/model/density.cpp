#include "viewer/model/density.h"

#include <algorithm>
#include <bit>

namespace flockd::viewer {
namespace {

// The cost stays the same in a larger window, whose cells are larger.
constexpr float kMostDensityCells = 260'000;

// Fainter light is dropped, before it decays into the slow denormal numbers.
constexpr float kFaintestLight = 1e-3F;

using Lanes = int32_t __attribute__((vector_size(16)));
using Channels = uint8_t __attribute__((vector_size(4)));

}  // namespace

DensityImage::WeightedColor DensityImage::weightedColorOf(Color color) {
  return __builtin_convertvector((Lanes{color.r, color.g, color.b, 1}), WeightedColor);
}

void DensityImage::begin(const Viewport& viewport) {
  const Pixel size = viewport.size();
  cell_size_ = std::max(1.0F, std::sqrt(size.x * size.y / kMostDensityCells));
  origin_ = viewport.min - Pixel{cell_size_, cell_size_};
  width_ = static_cast<unsigned>(size.x / cell_size_) + 3;
  height_ = static_cast<unsigned>(size.y / cell_size_) + 3;
  const size_t cells = size_t{width_} * height_;
  pixels_.resize(cells);
  if (light_.size() != cells) light_.assign(cells, WeightedColor{});
}

// An agent is shared among the four nearest cells, so it glides from one to the next.
void DensityImage::add(std::span<const Mark> marks, float weight) {
  const float per_pixel = 1 / cell_size_;
  const Viewport inside{{}, {static_cast<float>(width_ - 1), static_cast<float>(height_ - 1)}};
  for (const Mark& mark : marks) {
    const Pixel at = (mark.at - origin_) * per_pixel - Pixel{0.5F, 0.5F};
    if (!inside.contains(at)) continue;
    const int column = static_cast<int>(at.x), row = static_cast<int>(at.y);
    const float right = at.x - static_cast<float>(column), down = at.y - static_cast<float>(row);
    const WeightedColor light = weightedColorOf(mark.color) * weight;
    const WeightedColor lower = light * down, upper = light - lower;
    WeightedColor* cell = &light_[static_cast<size_t>(row) * width_ + column];
    cell[0] += upper - upper * right;
    cell[1] += upper * right;
    cell[width_] += lower - lower * right;
    cell[width_ + 1] += lower * right;
  }
}

// The weight of the cell that the average agent is in, from a part of the cells.
float DensityImage::typicalWeight() const {
  double sum = 0, squares = 0;
  for (size_t index = 0; index < light_.size(); index += 23) {
    const double weight = light_[index][3];
    sum += weight;
    squares += weight * weight;
  }
  return sum > 0 ? static_cast<float>(squares / sum) : 1;
}

void DensityImage::develop(float afterglow) {
  // Each cell is the mean of its agents' colours and of so much ground.
  const WeightedColor ground = weightedColorOf(palette::kGround) * (0.4F * typicalWeight());
  WeightedColor* light = light_.data();
  Color* pixels = pixels_.data();
  for (size_t index = 0, cells = light_.size(); index < cells; ++index) {
    const WeightedColor cell = light[index], sum = cell + ground;
    const WeightedColor mean = sum / sum[3] * WeightedColor{1, 1, 1, 255} + 0.5F;
    pixels[index] = std::bit_cast<Color>(
        __builtin_convertvector(__builtin_convertvector(mean, Lanes), Channels));
    light[index] = cell * (cell[3] > kFaintestLight ? afterglow : 0);
  }
}

Viewport DensityImage::extent() const {
  return {origin_,
          origin_ + Pixel{static_cast<float>(width_), static_cast<float>(height_)} * cell_size_};
}

}  // namespace flockd::viewer
