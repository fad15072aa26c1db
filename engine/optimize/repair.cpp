#include "engine/optimize/repair.h"

namespace flockd::optimize {

Repair::Repair(std::span<const Constraint> constraints, const Encoding& encoding)
    : constraints_(constraints),
      encoding_(encoding),
      now_{Vector(constraints.size()), Vector(constraints.size())},
      next_(now_),
      slopes_(constraints.size(), encoding.smooth().size()),
      steepness_(constraints.size()),
      step_(encoding.smooth().size()) {}

double Repair::apply(std::span<double> point) {
  constexpr int kMostSteps = 60;
  measure(point, now_);
  if (step_.empty()) return now_.violation;
  active_.clear();
  last_step_ = 1;
  for (int steps = 0; steps < kMostSteps && std::isfinite(now_.violation); ++steps) {
    if (std::ranges::all_of(now_.wanted, [](double change) { return change == 0; })) break;
    if (findStep(point) && tryStep(point, 1, 0.1)) continue;
    if (now_.violation == 0) break;
    measureSlopes(point);
    if (!findStep(point)) break;
    if (!tryStep(point, 1, 0.9) && !tryStep(point, 0.25, 0.95)) break;
  }
  return now_.violation;
}

// An equality is met more closely than it must be, or the search would live off its tolerance. An
// inequality is aimed at from a little inside, so that rounding does not break it.
void Repair::measure(std::span<const double> point, Standing& standing) const {
  constexpr double kMargin = 1e-14;
  standing.violation = 0;
  for (size_t k = 0; k < constraints_.size(); ++k) {
    const Constraint& constraint = constraints_[k];
    const double left = constraint.left(point), right = constraint.right(point);
    const double violation = constraint.violation(left, right), excess = left - right;
    const double margin = kMargin * std::max(std::abs(left), std::abs(right));
    standing.violation += violation;
    standing.excess[k] = excess;
    if (constraint.relation == Constraint::kEqual) {
      standing.wanted[k] = std::abs(excess) > margin ? -excess : 0;
    } else {
      standing.wanted[k] = violation > 0 ? -excess * (1 + 1e-7) - margin : 0;
    }
  }
}

// The probes shorten with the steps, so that they do not reach over a kink such as that of abs().
void Repair::measureSlopes(std::span<double> point) {
  for (size_t i = 0; i < step_.size(); ++i) {
    const size_t d = encoding_.smooth()[i];
    const Variable& range = encoding_.ranges()[d];
    const double x = point[d], size = sizeOf(range, x);
    const double probe = std::clamp(1e-4 * last_step_ * range.width(), 1e-12 * size, 1e-7 * size);
    point[d] = range.clamp(range.holds(x + probe) ? x + probe : x - probe);
    measure(point, next_);
    for (size_t k = 0; k < constraints_.size(); ++k) {
      const double slope = (next_.excess[k] - now_.excess[k]) / (point[d] - x) * range.width();
      slopes_[k][i] = std::isfinite(slope) ? slope : 0;
    }
    point[d] = x;
  }
  for (size_t k = 0; k < constraints_.size(); ++k)
    steepness_[k] = std::sqrt(dot(slopes_[k], slopes_[k]));
}

// To where the active constraints hold, by their slopes, so that their units do not matter.
double Repair::distanceOf(const Standing& standing) const {
  double sum = 0;
  for (const size_t k : active_) {
    if (steepness_[k] > 0) sum += std::abs(standing.wanted[k]) / steepness_[k];
  }
  return sum;
}

// The shortest step that would mend the active constraints if they were linear. A coordinate that
// it pushes against a bound is held, and the others make up for it.
bool Repair::findStep(std::span<const double> point) {
  for (size_t k = 0; k < constraints_.size(); ++k) {
    const bool matters = now_.wanted[k] != 0 || constraints_[k].relation == Constraint::kEqual;
    if (matters && std::ranges::count(active_, k) == 0) active_.push_back(k);
  }
  Points rows(active_.size(), step_.size());
  Vector wanted(active_.size());
  for (size_t row = 0; row < active_.size(); ++row) {
    const size_t k = active_[row];
    if (steepness_[k] == 0) continue;
    addScaled(rows[row], 1 / steepness_[k], slopes_[k]);
    wanted[row] = now_.wanted[k] / steepness_[k];
  }
  for (bool held = true; held;) {
    if (!solveStep(rows, wanted)) return false;
    held = false;
    for (size_t i = 0; i < step_.size(); ++i) {
      const size_t d = encoding_.smooth()[i];
      const Variable& range = encoding_.ranges()[d];
      if (step_[i] == 0 || point[d] != (step_[i] < 0 ? range.low : range.high)) continue;
      for (size_t row = 0; row < active_.size(); ++row) rows[row][i] = 0;
      held = true;
    }
  }
  return true;
}

bool Repair::solveStep(const Points& rows, const Vector& wanted) {
  constexpr double kRidge = 1e-13;  // for constraints that say the same
  Points products(wanted.size(), wanted.size());
  for (size_t a = 0; a < wanted.size(); ++a) {
    for (size_t b = a; b < wanted.size(); ++b) products[a][b] = dot(rows[a], rows[b]);
  }
  Cholesky cholesky(wanted.size());
  if (!cholesky.factor(products, kRidge)) return false;
  Vector weights = wanted;
  cholesky.solve(weights);
  std::ranges::fill(step_, 0);
  for (size_t row = 0; row < weights.size(); ++row) addScaled(step_, weights[row], rows[row]);
  const double square = dot(step_, step_);
  return square > 0 && std::isfinite(square);
}

// Takes the step if it shrinks the distance of the active constraints so much. It may break others,
// which the next step mends.
bool Repair::tryStep(std::span<double> point, double length, double shrinking) {
  trial_.assign(point.begin(), point.end());
  bool meets_bound = false;
  for (size_t i = 0; i < step_.size(); ++i) {
    const size_t d = encoding_.smooth()[i];
    const Variable& range = encoding_.ranges()[d];
    const double moved = point[d] + length * step_[i] * range.width();
    trial_[d] = range.clamp(moved);
    meets_bound |= trial_[d] != moved;
  }
  measure(trial_, next_);
  if (!std::isfinite(next_.violation) || (now_.violation == 0 && next_.violation > 0)) return false;
  if (!(distanceOf(next_) < (meets_bound ? 1 : shrinking) * distanceOf(now_))) return false;
  std::ranges::copy(trial_, point.begin());
  std::swap(now_, next_);
  last_step_ = length * std::sqrt(dot(step_, step_));
  return true;
}

}  // namespace flockd::optimize
