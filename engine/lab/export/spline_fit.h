#pragma once

#include "engine/lab/export/limit_check.h"
#include "engine/lab/export/spline.h"

namespace flockd {

// One drone's flight, as points at even times from 0 on.
struct FitTarget {
  double timeOf(size_t sample) const { return period * static_cast<double>(sample); }

  double period = 0;
  std::vector<Vec3> points;
  size_t every = 1;  // the samples between those count for little, since they cut corners
  double tolerance = 0;
};

// By least squares. It halves the worst piece until the error is small or there are so many.
Spline fitSpline(const FitTarget& target, std::vector<double> knots, size_t most_pieces);

// How far the curve may be from one sample's point in one direction.
struct Leeway {
  size_t sample;
  Plane plane;
};

// Changes the spline as little as brings it within the limits and the leeways, if it can.
// A fit overshoots where the flight itself is at a limit.
void fitWithinLimits(const FitTarget& target, const FlightLimits& limits,
                     std::span<const Leeway> leeways, Spline& spline);

}  // namespace flockd
