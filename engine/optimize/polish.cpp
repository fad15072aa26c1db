// Limited-memory BFGS on central differences, in units of each variable's range. A gradient is one
// batch and a line search another, so a costly function still uses every core.

#include <deque>

#include "engine/optimize/methods.h"

namespace flockd::optimize {
namespace {

// What the last steps have shown of the second derivatives.
class Curvature {
 public:
  bool empty() const { return steps_.empty(); }
  void forget() { steps_.clear(); }

  void learn(Vector move, Vector turn) {
    constexpr size_t kMemory = 30;
    const double product = dot(move, turn);
    if (!(product > 0)) return;
    if (steps_.size() == kMemory) steps_.pop_front();
    steps_.push_back({std::move(move), std::move(turn), product});
  }

  // The step to the bottom of the quadratic model, by the two-loop recursion.
  Vector descent(Vector slope) const {
    constexpr double kFirstStep = 0.1;
    Vector weights(steps_.size());
    for (size_t k = steps_.size(); k-- > 0;) {
      weights[k] = dot(steps_[k].move, slope) / steps_[k].product;
      addScaled(slope, -weights[k], steps_[k].turn);
    }
    const double scale = empty()
                             ? kFirstStep / std::sqrt(dot(slope, slope))
                             : steps_.back().product / dot(steps_.back().turn, steps_.back().turn);
    for (double& component : slope) component *= -scale;
    for (size_t k = 0; k < steps_.size(); ++k) {
      addScaled(slope, -weights[k] - dot(steps_[k].turn, slope) / steps_[k].product,
                steps_[k].move);
    }
    return slope;
  }

 private:
  struct Step {
    Vector move, turn;  // the changes of the point and of the gradient
    double product;
  };
  std::deque<Step> steps_;
};

class QuasiNewtonDescent {
 public:
  QuasiNewtonDescent(Search& search, std::span<const double> start, Cost cost)
      : search_(search), point_(start.begin(), start.end()), cost_(cost) {}

  // Zero along a variable that a bound holds back, or beside which a constraint fails.
  Vector gradient() {
    constexpr size_t kVariablesInABatch = 64;
    Vector slope(point_.size());
    const std::span<const size_t> smooth = search_.encoding().smooth();
    for (size_t first = 0; first < smooth.size(); first += kVariablesInABatch) {
      const auto batch = smooth.subspan(first, std::min(kVariablesInABatch, smooth.size() - first));
      Population probes(2 * batch.size(), point_.size());
      for (size_t row = 0; row < probes.size(); ++row) {
        probes.points.set(row, point_);
        probes.points[row][batch[row / 2]] = beside(batch[row / 2], row % 2 == 0 ? -1 : 1);
      }
      search_.evaluate(probes);
      for (size_t k = 0; k < batch.size(); ++k) {
        slope[batch[k]] = slopeAlong(batch[k], probes.costs[2 * k], probes.costs[2 * k + 1]);
      }
    }
    return slope;
  }

  // Tries the direction at several lengths, then at shorter ones. Gives the move made, if any.
  std::optional<Vector> advance(const Vector& direction) {
    constexpr size_t kLengths = 6;
    constexpr double kShortest = 1e-9;
    if (!std::isfinite(dot(direction, direction))) return std::nullopt;
    Population trials(kLengths, point_.size());
    for (double length = 4, shrink = 0.5; length > kShortest; shrink = 0.25) {
      for (size_t row = 0; row < kLengths; ++row, length *= shrink) {
        for (size_t d = 0; d < point_.size(); ++d) {
          const Variable& variable = search_.variables()[d];
          const double step = limited(length * direction[d], 1) * variable.width();
          trials.points[row][d] = variable.clamp(point_[d] + step);
        }
      }
      search_.evaluate(trials);
      const size_t best = trials.best();
      if (trials.costs[best] < cost_) return moveTo(trials.points[best], trials.costs[best]);
    }
    return std::nullopt;
  }

 private:
  double beside(size_t d, double side) const {
    const Variable& variable = search_.variables()[d];
    return variable.clamp(point_[d] + side * 1e-6 * sizeOf(variable, point_[d]));
  }

  double slopeAlong(size_t d, const Cost& below, const Cost& above) const {
    const Variable& variable = search_.variables()[d];
    const double run = (beside(d, 1) - beside(d, -1)) / variable.width();
    const double slope = (above.value - below.value) / run;
    const bool held = point_[d] == (slope > 0 ? variable.low : variable.high);
    return !held && below.feasible() && above.feasible() && std::isfinite(slope) ? slope : 0;
  }

  Vector moveTo(std::span<const double> next, const Cost& cost) {
    Vector move(point_.size());
    for (size_t d = 0; d < move.size(); ++d) {
      if (next[d] != point_[d]) move[d] = (next[d] - point_[d]) / search_.variables()[d].width();
      point_[d] = next[d];
    }
    cost_ = cost;
    return move;
  }

  Search& search_;
  Vector point_;
  Cost cost_;
};

}  // namespace

void polish(Search& search, std::span<const double> start, Cost cost, double until) {
  // With many variables and a small budget, one gradient would take what the other stages need.
  const double one_gradient = search.shareOf(2 * search.encoding().smooth().size());
  if (!cost.feasible() || !search.before(until - one_gradient)) return;
  QuasiNewtonDescent descent(search, start, cost);
  Curvature curvature;
  Vector slope = descent.gradient();
  while (search.before(until)) {
    if (std::optional<Vector> move = descent.advance(curvature.descent(slope))) {
      Vector next = descent.gradient();
      Vector turn = next;
      addScaled(turn, -1, slope);
      curvature.learn(std::move(*move), std::move(turn));
      slope = std::move(next);
    } else if (curvature.empty()) {
      return;
    } else {
      curvature.forget();
    }
  }
}

}  // namespace flockd::optimize
