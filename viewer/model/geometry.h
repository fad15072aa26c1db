#pragma once

#include <array>
#include <span>
#include <vector>

#include "common/geometry.h"

namespace flockd::viewer {

inline Vec3 middleOf(const Box& box) { return (box.min + box.max) / 2; }

// Bit 0 of a corner's index chooses the greater x, bit 1 the greater y, and bit 2 the greater z.
std::array<Vec3, 8> cornersOf(const Box& box);

inline double distanceToOutline(std::span<const Vec3> polygon, Vec3 point) {
  return length(point - closestOnOutline(polygon, point));
}

// Trapezoids that fill a polygon, which may be concave.
using Trapezoid = std::array<Vec3, 4>;
std::vector<Trapezoid> trapezoidsOf(std::span<const Vec3> polygon);

}  // namespace flockd::viewer
