#pragma once

#include <span>
#include <vector>

#include "common/shape.h"
#include "engine/sim/formations/unsafe_points.h"

namespace flockd {

// Agents cannot move about in a solid figure whose points are under 1.5 min_distance apart. So it
// opens up to that spacing while it fills, and closes when all are in.
struct LooseFigure {
  std::vector<Vec3> points;  // none if the figure needs no opening, or has no room for it
  Box surroundings;          // those who are outside do not keep it open
};

LooseFigure loosen(const Model& model, std::span<const Vec3> points, const UnsafePoints& unsafe);

}  // namespace flockd
