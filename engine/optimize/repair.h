#pragma once

#include "engine/optimize/cholesky.h"
#include "engine/optimize/constraint.h"
#include "engine/optimize/encoding.h"

namespace flockd::optimize {

// Moves a point to a near one that meets the constraints, by Newton's method. Chance never lands on
// an equality, and seldom in a thin curved band, so a search could not travel along one otherwise.
class Repair {
 public:
  Repair(std::span<const Constraint> constraints, const Encoding& encoding);

  // Changes only real coordinates. Gives the violation that is left.
  double apply(std::span<double> point);

 private:
  // How the constraints stand at a point.
  struct Standing {
    Vector excess;  // of each left side over the right one
    Vector wanted;  // the change of it that is due, or 0
    double violation = 0;
  };

  void measure(std::span<const double> point, Standing& standing) const;
  void measureSlopes(std::span<double> point);
  double distanceOf(const Standing& standing) const;
  bool findStep(std::span<const double> point);
  bool solveStep(const Points& rows, const Vector& wanted);
  bool tryStep(std::span<double> point, double length, double shrinking);

  std::span<const Constraint> constraints_;
  const Encoding& encoding_;
  Standing now_, next_;
  std::vector<size_t> active_;  // the constraints that this point has broken on its way

  // Of each constraint along each smooth coordinate, in units of its range. They are kept from
  // point to point while they serve, which for linear constraints is always.
  Points slopes_;
  Vector steepness_;  // the length of each row of them
  Vector step_, trial_;
  double last_step_ = 1;
};

}  // namespace flockd::optimize
