#include "engine/optimize/constraint.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace flockd::optimize {

double Constraint::violation(double left_value, double right_value) const {
  const double over = left_value - right_value;
  if (std::isnan(over)) return over;
  if (relation == kUnequal) return over == 0 ? 1 : 0;
  if (relation == kBelow && over == 0) return std::numeric_limits<double>::min();
  if (relation != kEqual) return std::max(over, 0.0);
  const double size = right_value == 0 ? 1 : std::max(std::abs(left_value), std::abs(right_value));
  return std::abs(over) / size <= kTolerance ? 0 : std::abs(over);
}

double violationOf(std::span<const Constraint> constraints, std::span<const double> point) {
  double sum = 0;
  for (const Constraint& one : constraints) sum += one.violation(one.left(point), one.right(point));
  return sum;
}

}  // namespace flockd::optimize
