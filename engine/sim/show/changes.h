#pragma once

#include <optional>

#include "engine/sim/show/show.h"

namespace flockd {

// Each drone's point before and after a change.
struct Ways {
  std::span<const Vec3> from, to;
};

// Bends the ways as little as keeps the drones apart, inside the fence and out of all that is
// solid. They have been dealt out as dealOut() does. Throws InputError if no bend serves.
void shapeChange(const Model& model, Ways ways, Change& change);

// Sets the shortest duration. Then sets the duration to `time` or that, whichever is longer.
void timeChange(const Model& model, Ways ways, std::optional<double> time, Change& change);

}  // namespace flockd
