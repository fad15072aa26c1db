// Levenberg and Marquardt's descent on the residuals r, whose slopes are J:
//   (JᵀJ + damping diag(JᵀJ)) step = -Jᵀr
// It does not depend on the units of the variables, so it suits badly scaled fits.

#include <tbb/parallel_for.h>

#include "common/exact_math.h"
#include "engine/optimize/methods.h"

namespace flockd::optimize {
namespace {

bool canFit(const Search& search) {
  constexpr size_t kMostParameters = 200;
  const size_t count = search.encoding().smooth().size();
  return search.options().residuals && count > 0 && count <= kMostParameters;
}

class DampedDescent {
 public:
  DampedDescent(Search& search, std::span<const double> start, Cost cost)
      : search_(search),
        smooth_(search.encoding().smooth()),
        point_(start.begin(), start.end()),
        cost_(cost),
        products_(smooth_.size(), smooth_.size()),
        downhill_(smooth_.size()),
        scales_(smooth_.size()) {}

  const Vector& point() const { return point_; }
  const Cost& cost() const { return cost_; }

  // Goes on while its steps gain this share of the cost. Beyond `patience` steps, it also has to
  // lead.
  void run(double until, double least_gain, int patience) {
    for (int slow = 0; slow < 3 && cost_.feasible() && search_.before(until); --patience) {
      if (patience <= 0 && search_.best().cost < cost_) return;
      const double before = cost_.value;
      if (!linearise() || !advance()) return;
      slow = before - cost_.value < least_gain * before ? slow + 1 : 0;
    }
  }

 private:
  // Of the residuals along one coordinate; zero where a bound holds it back.
  Vector slopesAlong(size_t d, const Vector& residuals) const {
    const Variable& range = search_.variables()[d];
    const double probe = 3e-8 * std::max(std::abs(point_[d]), 1e-7 * range.width());
    Vector beside = point_;
    beside[d] = range.clamp(point_[d] + (range.holds(point_[d] + probe) ? probe : -probe));
    Vector slopes = search_.options().residuals(beside);
    for (size_t k = 0; k < slopes.size(); ++k)
      slopes[k] = (slopes[k] - residuals[k]) / (beside[d] - point_[d]);
    const double rise = dot(slopes, residuals);
    if (!std::isfinite(rise) || point_[d] == (rise > 0 ? range.low : range.high))
      std::ranges::fill(slopes, 0);
    return slopes;
  }

  bool linearise() {
    constexpr size_t kWorthSharing = 2000;  // residuals
    if (!search_.spend(smooth_.size() + 1)) return false;
    const Vector residuals = search_.options().residuals(point_);
    std::vector<Vector> slopes(smooth_.size());
    const tbb::blocked_range<size_t> all(0, slopes.size(),
                                         residuals.size() < kWorthSharing ? slopes.size() : 1);
    tbb::parallel_for(all, [&](const tbb::blocked_range<size_t>& some) {
      for (size_t i = some.begin(); i < some.end(); ++i)
        slopes[i] = slopesAlong(smooth_[i], residuals);
    });
    for (size_t i = 0; i < slopes.size(); ++i) {
      const double length = std::sqrt(dot(slopes[i], slopes[i]));
      // The steepest so far, so that a parameter whose effect fades does not leap away.
      if (length > 0 && (scales_[i] == 0 || 1 / length < scales_[i])) scales_[i] = 1 / length;
      downhill_[i] = -dot(slopes[i], residuals) * scales_[i];
      for (size_t j = 0; j <= i; ++j)
        products_[j][i] = dot(slopes[i], slopes[j]) * scales_[i] * scales_[j];
    }
    return true;
  }

  void stepWith(double damping, std::span<double> trial) const {
    std::ranges::copy(point_, trial.begin());
    Cholesky cholesky(smooth_.size());
    if (!cholesky.factor(products_, damping)) return;
    Vector step = downhill_;
    cholesky.solve(step);
    for (size_t i = 0; i < step.size(); ++i) {
      const size_t d = smooth_[i];
      const double moved = point_[d] + step[i] * scales_[i];
      if (std::isfinite(moved)) trial[d] = search_.variables()[d].clamp(moved);
    }
  }

  // Tries less damping and the same at once, and then more.
  bool advance() {
    constexpr double kFactor = 4, kLeast = 1e-15, kMost = 1e8;
    Population trials(2, point_.size());
    for (; damping_ < kMost; damping_ *= kFactor * kFactor) {
      stepWith(damping_ / kFactor, trials.points[0]);
      stepWith(damping_, trials.points[1]);
      search_.evaluateDecoded(trials);
      const size_t best = trials.best();
      if (!(trials.costs[best] < cost_)) continue;
      std::ranges::copy(trials.points[best], point_.begin());
      cost_ = trials.costs[best];
      if (best == 0) damping_ = std::max(damping_ / kFactor, kLeast);
      return true;
    }
    return false;
  }

  Search& search_;
  std::span<const size_t> smooth_;
  Vector point_;
  Cost cost_;
  Points products_;  // JᵀJ, scaled to at most 1 on its diagonal
  Vector downhill_, scales_;
  double damping_ = 1e-2;
};

// Bounds are often far too wide, so half of the draws give each order of magnitude the same chance.
double drawAtAnyScale(const Variable& range, Random& random) {
  const double x = range.clamp(range.low + random.uniform() * range.width());
  const double nearest_zero = range.clamp(0);
  if (random.below(2) == 0) return x;
  return range.clamp(nearest_zero + (x - nearest_zero) * exact::exp(-random.uniform(0, 10)));
}

// From the best of a few draws. If a point is given, they shake all of it or replace a few parts.
DampedDescent descendFromDraws(Search& search, const Vector* near, double until) {
  const auto count = static_cast<uint32_t>(search.dimensions());
  Population starts(2 * count, count);
  Random random = search.newRandom();
  const std::array replaced{random.below(count), random.below(count), random.below(count)};
  const double shaking = random.below(2) == 0 ? random.uniform(0.2, 0.8) : 0;
  for (size_t i = 0; i < starts.size(); ++i) {
    for (uint32_t d = 0; d < count; ++d) {
      const Variable& range = search.variables()[d];
      const bool is_new = near == nullptr || (shaking == 0 && std::ranges::count(replaced, d) > 0);
      starts.points[i][d] = is_new
                                ? drawAtAnyScale(range, random)
                                : range.clamp((*near)[d] * exact::exp(shaking * random.normal()));
    }
    search.decode(starts.points[i]);
  }
  search.evaluateDecoded(starts);
  DampedDescent descent(search, starts.points[starts.best()], starts.costs[starts.best()]);
  descent.run(until, 3e-3, 30);
  return descent;
}

}  // namespace

// Starting again near a fit mends a curve that has found some of its peaks or periods. When that
// has failed several times, the search starts afresh.
void fitFromManyStarts(Search& search, double until) {
  constexpr int kMostFailures = 8;
  if (!canFit(search)) return;
  while (search.before(until)) {
    Vector point;
    Cost cost;
    for (int failures = 0; failures < kMostFailures && search.before(until); ++failures) {
      const DampedDescent descent =
          descendFromDraws(search, cost.feasible() ? &point : nullptr, until);
      if (!(descent.cost() < cost)) continue;
      if (descent.cost().value < 0.99 * cost.value) failures = 0;
      point = descent.point();
      cost = descent.cost();
    }
  }
  fitFromBest(search, until + 0.1);
}

void fitFromBest(Search& search, double until) {
  if (!canFit(search) || !search.best().cost.feasible()) return;
  DampedDescent(search, search.best().position, search.best().cost).run(until, 1e-14, INT32_MAX);
}

}  // namespace flockd::optimize
