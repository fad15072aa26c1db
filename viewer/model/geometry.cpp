#include "viewer/model/geometry.h"

#include <algorithm>

namespace flockd::viewer {
namespace {

bool spansHeight(Vec3 from, Vec3 to, double y) { return (from.y > y) != (to.y > y); }

double crossingAt(Vec3 from, Vec3 to, double y) {
  return from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
}

}  // namespace

std::array<Vec3, 8> cornersOf(const Box& box) {
  std::array<Vec3, 8> corners;
  for (int index = 0; index < 8; ++index) {
    for (int axis = 0; axis < 3; ++axis) {
      corners[index][axis] = (index >> axis & 1) != 0 ? box.max[axis] : box.min[axis];
    }
  }
  return corners;
}

// Cuts the plane into slabs at each corner, and pairs off the edges that cross each slab.
std::vector<Trapezoid> trapezoidsOf(std::span<const Vec3> polygon) {
  std::vector<double> heights;
  for (const Vec3 point : polygon) heights.push_back(point.y);
  std::ranges::sort(heights);
  heights.erase(std::unique(heights.begin(), heights.end()), heights.end());

  std::vector<Trapezoid> trapezoids;
  for (size_t slab = 1; slab < heights.size(); ++slab) {
    const double top = heights[slab - 1], bottom = heights[slab];
    std::vector<std::array<Vec3, 2>> edges;
    for (size_t i = 0; i < polygon.size(); ++i) {
      const Vec3 from = polygon[i], to = polygon[(i + 1) % polygon.size()];
      if (!spansHeight(from, to, top)) continue;
      edges.push_back(
          {Vec3{crossingAt(from, to, top), top}, Vec3{crossingAt(from, to, bottom), bottom}});
    }
    std::ranges::sort(edges, {}, [](const auto& edge) { return edge[0].x + edge[1].x; });
    for (size_t i = 1; i < edges.size(); i += 2) {
      trapezoids.push_back({edges[i - 1][0], edges[i][0], edges[i][1], edges[i - 1][1]});
    }
  }
  return trapezoids;
}

}  // namespace flockd::viewer
