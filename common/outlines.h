#pragma once

#include <optional>
#include <vector>

#include "common/shape.h"

// The shapes of drawn walls, in 2-D.
namespace flockd {

// It reaches half its thickness past each end, so that two walls meet with no crack. It is a box
// if it runs along an axis.
Shape wallBetween(Vec3 from, Vec3 to, double thickness);

// The pieces that are left when a box is taken out of a shape; nothing if it takes no area away.
// Those of a circle are polygons. Throws InputError.
std::optional<std::vector<Shape>> shapeWithout(const Shape& shape, const Box& gap);

}  // namespace flockd
