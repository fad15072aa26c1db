#include "viewer/draw/silhouettes.h"

#include <algorithm>
#include <vector>

#include "viewer/model/geometry.h"

namespace flockd::viewer {
namespace {

// One half of a part of a shape: the points within `radius` of a point, a line or a polygon.
struct Part {
  std::vector<Vec3> points;
  double radius = 0;
  float shade = 1;
};

// In the order of AgentShape. Later parts cover earlier ones.
const std::array<std::vector<Part>, kAgentShapeNames.size()>& partsOfShapes() {
  // clang-format off
  static const std::array<std::vector<Part>, kAgentShapeNames.size()> kParts{{
      {{{{1, 0}, {-0.8, 0.56}, {-0.42, 0}, {-0.8, -0.56}}}},
      {{{{0, 0}}, 1}},
      // A bird: a swept wing, a tail and the body.
      {{{{0.34, 0}, {0.46, 0.32}, {0.26, 0.66}, {-0.34, 0.93}, {0, 0.48}, {-0.16, 0.1}, {-0.16, -0.1}, {0.34, -0.1}}, 0.01},
       {{{-0.2, -0.05}, {-0.2, 0.1}, {-0.74, 0.26}, {-0.62, 0}}, 0.02},
       {{{0.52, 0}, {-0.2, 0}}, 0.16}, {{{0.84, 0}, {0.6, 0.1}, {0.6, -0.1}}}},
      // A fish: its fins, the body and an eye.
      {{{{-0.42, 0}, {-0.92, 0.36}, {-0.78, 0}}, 0.02, 0.85F},
       {{{0.36, 0.2}, {0.02, 0.48}, {0.08, 0.2}}, 0, 0.85F},
       {{{0.92, 0}, {0.72, 0.16}, {0.38, 0.26}, {0, 0.22}, {-0.56, 0.02}, {-0.56, -0.1}, {0.7, -0.1}}, 0.04},
       {{{0.66, 0.1}}, 0.045, 0.2F}},
      // A person from above: the room that the body takes, a foot, the shoulders and the head.
      {{{{0, 0}}, 1, 0.5F}, {{{0.3, 0.26}, {0.58, 0.26}}, 0.17, 0.75F},
       {{{-0.06, 0}, {-0.02, 0.58}}, 0.4}, {{{0.06, 0}}, 0.36, 0.58F}},
      // A car: the body and its windows.
      {{{{0.74, 0.28}, {-0.74, 0.28}, {-0.74, -0.28}, {0.74, -0.28}}, 0.18},
       {{{0.44, 0}, {0.4, 0.34}, {0.16, 0.28}, {0.18, 0}}, 0.02, 0.25F},
       {{{-0.64, 0}, {-0.62, 0.31}, {-0.48, 0.27}, {-0.48, 0}}, 0.02, 0.25F}},
      // A boat: the hull, the deck and a cabin.
      {{{{0.98, 0}, {0.62, 0.24}, {0.16, 0.35}, {-0.86, 0.3}, {-0.9, -0.1}, {0.7, -0.1}}, 0.02},
       {{{0.62, 0}, {0.16, 0.2}, {-0.72, 0.17}, {-0.72, -0.1}, {0.3, -0.1}}, 0, 0.6F},
       {{{-0.16, 0}, {-0.42, 0}}, 0.15}},
      // A drone: its rotors, their arms and the body.
      {{{{0.45, 0.45}}, 0.36}, {{{-0.45, 0.45}}, 0.36},
       {{{0.45, 0.45}}, 0.26, 0.4F}, {{{-0.45, 0.45}}, 0.26, 0.4F},
       {{{0.45, 0.45}, {0, 0}}, 0.07}, {{{-0.45, 0.45}, {0, 0}}, 0.07}, {{{0, 0}}, 0.22}},
  }};
  // clang-format on
  return kParts;
}

}  // namespace

Color silhouettePixel(AgentShape shape, Pixel point, float size) {
  const Vec3 place{point.x, std::abs(point.y)};
  float cover = 0, shade = 1;
  for (const Part& part : partsOfShapes()[static_cast<size_t>(shape)]) {
    const double distance = distanceToOutline(part.points, place);
    const double outside =
        (polygonContains(part.points, place) ? -distance : distance) - part.radius;
    const float share = std::clamp(0.5F - static_cast<float>(outside) * size, 0.0F, 1.0F);
    if (share == 0) continue;
    shade += (part.shade - shade) * share / std::max(cover, share);
    cover = std::max(cover, share);
  }
  return mix(Color::hex(0), Color::hex(0xFFFFFF), shade).faded(cover);
}

}  // namespace flockd::viewer
