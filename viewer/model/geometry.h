#pragma once

#include <array>
#include <span>
#include <vector>

#include "common/shape.h"

namespace flockd::viewer {

inline Vec3 middleOf(const Box& box) { return (box.min + box.max) / 2; }

// Bit 0 of a corner's index chooses the greater x, bit 1 the greater y, and bit 2 the greater z.
std::array<Vec3, 8> cornersOf(const Box& box);

Vec3 clampedTo(const Box& box, Vec3 point);
Box boxAround(std::span<const Vec3> points);
Box boxAround(const Shape& shape);

// Whether a point of the plane is inside a polygon, by the even-odd rule.
bool encloses(std::span<const Vec3> polygon, Vec3 point);

// To the nearest edge of a polygon, which may also have only one point or two.
double distanceToOutline(std::span<const Vec3> polygon, Vec3 point);

// Trapezoids that fill a polygon, which may be concave.
using Trapezoid = std::array<Vec3, 4>;
std::vector<Trapezoid> trapezoidsOf(std::span<const Vec3> polygon);

}  // namespace flockd::viewer
