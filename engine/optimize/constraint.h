#pragma once

#include <functional>
#include <span>

namespace flockd::optimize {

// A relation between two functions of a point. They should be quick: a search calls them many times
// for each cost, on its own thread, to move its points to where the relation holds.
struct Constraint {
  using Side = std::function<double(std::span<const double> point)>;
  enum Relation { kAtMost, kBelow, kEqual, kUnequal };

  // Equal sides differ by at most this share of the larger one, or by this much if the right is 0.
  static constexpr double kTolerance = 1e-9;

  Side left;
  Relation relation = kAtMost;
  Side right = [](std::span<const double>) { return 0.0; };

  // By how much these values of the sides miss it: 0 where it holds, and NaN if one is NaN.
  double violation(double left_value, double right_value) const;
};

// The sum over all of them.
double violationOf(std::span<const Constraint> constraints, std::span<const double> point);

}  // namespace flockd::optimize
