#include "viewer/model/crowd_density.h"

#include <algorithm>
#include <numeric>

namespace flockd::viewer {
namespace {

constexpr float kSmallestDensityCell = 5, kLargestDensityCell = 200;  // pixels

// Blurs each row, and gives the result with its rows as columns.
std::vector<float> blurredAndTurned(const std::vector<float>& cells, size_t width,
                                    float deviation) {
  const auto reach = static_cast<size_t>(std::min(3 * deviation + 1, float(width)));
  std::vector<float> weights(2 * reach + 1);
  for (size_t i = 0; i < weights.size(); ++i)
    weights[i] = std::exp(-0.5F * std::pow((float(i) - float(reach)) / deviation, 2.0F));
  const float sum = std::reduce(weights.begin(), weights.end());
  const size_t height = cells.size() / width;
  std::vector<float> turned(cells.size());
  for (size_t at = 0; at < cells.size(); ++at) {
    if (cells[at] == 0) continue;
    const size_t x = at % width, y = at / width;
    for (size_t to = x - std::min(x, reach); to <= std::min(x + reach, width - 1); ++to)
      turned[to * height + y] += cells[at] * weights[to + reach - x] / sum;
  }
  return turned;
}

}  // namespace

CrowdDensity::CrowdDensity(const ViewFrame& frame, std::span<const Mark> marks,
                           const Camera& camera, double blur)
    : extent(camera.coveredPart()) {
  const auto deviation = static_cast<float>(std::max(blur * camera.zoom(), 1.0));
  const float side = std::clamp(deviation / 3, kSmallestDensityCell, kLargestDensityCell);
  width = static_cast<size_t>(extent.size().x / side) + 1;
  const size_t height = static_cast<size_t>(extent.size().y / side) + 1;
  extent.max = extent.min + Pixel{float(width), float(height)} * side;
  const auto per_area = static_cast<float>(std::pow(camera.zoom() / side, 2));
  cells.resize(width * height);
  for (const Mark& mark : marks) {
    if (!extent.contains(mark.at)) continue;
    const ViewGroup& group = frame.groups[mark.group];
    const Pixel at = (mark.at - extent.min) * (1 / side);
    cells[std::min(size_t(at.y), height - 1) * width + std::min(size_t(at.x), width - 1)] +=
        per_area * float(group.in_region) / float(group.size());
  }
  cells =
      blurredAndTurned(blurredAndTurned(cells, width, deviation / side), height, deviation / side);
}

}  // namespace flockd::viewer
