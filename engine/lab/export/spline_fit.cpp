#include "engine/lab/export/spline_fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace flockd {
namespace {

constexpr double kFineEnough = 0.02;   // of the tolerance
constexpr double kShortestPiece = 12;  // in samples

double weightOfSample(const FitTarget& target, size_t sample) {
  if (sample == 0 || sample + 1 == target.points.size()) return 1e4;
  return sample % target.every == 0 ? 1 : 1e-6;
}

SplineEquations equationsOfFit(const FitTarget& target, const Spline& spline) {
  SplineEquations equations(spline);
  for (size_t sample = 0; sample < target.points.size(); ++sample)
    equations.addPoint(target.timeOf(sample), target.points[sample],
                       weightOfSample(target, sample));
  return equations;
}

// The position, the velocity and the acceleration at each sample.
std::vector<std::array<Vec3, 3>> motionsOf(const FitTarget& target, const Spline& spline) {
  std::vector<std::array<Vec3, 3>> motions;
  motions.reserve(target.points.size());
  for (size_t piece = 0; piece < spline.pieces(); ++piece) {
    const Spline::Polynomial polynomial = spline.polynomialOf(piece);
    while (motions.size() < target.points.size() &&
           spline.pieceAt(target.timeOf(motions.size())) == piece)
      motions.push_back(
          motionAt(polynomial, target.timeOf(motions.size()) - spline.knots()[piece]));
  }
  return motions;
}

std::optional<size_t> pieceToHalve(const FitTarget& target, const Spline& spline) {
  const auto motions = motionsOf(target, spline);
  const std::vector<double>& knots = spline.knots();
  std::optional<size_t> worst;
  double largest = kFineEnough * target.tolerance;
  for (size_t sample = 0; sample < motions.size(); sample += target.every) {
    const double error = length(motions[sample][0] - target.points[sample]);
    if (error <= largest) continue;
    const size_t piece = spline.pieceAt(target.timeOf(sample));
    if (knots[piece + 1] - knots[piece] < 2 * kShortestPiece * target.period) continue;
    largest = error;
    worst = piece;
  }
  return worst;
}

// Least squares with a penalty on the square of each excess, by Newton's method. The sum is convex.
// The penalty aims a little inside each limit, and rises until the limits themselves hold.
class LimitedFit {
 public:
  LimitedFit(const FitTarget& target, const FlightLimits& limits, std::span<const Leeway> leeways,
             Spline& spline)
      : target_(target),
        limits_(limits),
        leeways_(leeways),
        spline_(spline),
        plain_(equationsOfFit(target, spline)) {}

  void run() {
    constexpr int kRises = 10, kMostSteps = 30;
    for (int rise = 0; rise < kRises && !assess().holds; ++rise) {
      penalty_ *= 10;
      for (int step = 0; step < kMostSteps && improve(); ++step) continue;
    }
  }

 private:
  struct Assessment {
    double cost = 0;
    bool holds = true;
  };

  // With equations, it also adds a term for each excess to them.
  Assessment assess(SplineEquations* equations = nullptr) const {
    constexpr std::array kWeights{1.0, 1e-2, 1e-4};  // powers of a tenth of a second
    const auto motions = motionsOf(target_, spline_);
    Assessment all;
    const auto bound = [&](size_t sample, int derivative, Vec3 direction, double most,
                           double spare) {
      const double excess = dot(direction, motions[sample][derivative]) - (most - spare);
      if (!(excess > 0)) return;
      const double weight = penalty_ * kWeights[derivative];
      all.cost += weight * excess * excess;
      all.holds &= excess <= spare / 2;
      if (equations != nullptr)
        equations->addAlong(target_.timeOf(sample), derivative, direction, most - spare, weight);
    };
    for (size_t sample = 0; sample < motions.size(); ++sample) {
      const auto& [point, velocity, acceleration] = motions[sample];
      const Vec3 wanted = target_.points[sample], off = unit(point - wanted);
      all.cost += weightOfSample(target_, sample) * dot(point - wanted, point - wanted);
      bound(sample, 0, off, dot(off, wanted) + target_.tolerance, 0.02 * target_.tolerance);
      bound(sample, 1, unit(velocity), limits_.speed, 2e-4 * limits_.speed);
      bound(sample, 1, {0, 0, velocity.z < 0 ? -1.0 : 1.0}, limits_.climb_rate,
            2e-4 * limits_.climb_rate);
      bound(sample, 2, unit(acceleration), limits_.acceleration, 4e-3 * limits_.acceleration);
    }
    for (const auto& [sample, plane] : leeways_) {
      bound(sample, 0, plane.normal, dot(plane.normal, target_.points[sample]) + plane.room,
            0.01 * target_.tolerance);
    }
    return all;
  }

  // Returns whether another step is worth it.
  bool improve() {
    constexpr int kMostHalvings = 12;
    SplineEquations equations = plain_;
    const double before = assess(&equations).cost;
    const std::vector<Vec3> old = std::exchange(spline_.parameters, std::move(equations).solve());
    for (int halving = 0; halving < kMostHalvings; ++halving) {
      if (const double after = assess().cost; after < before) return after < 0.999 * before;
      for (size_t i = 0; i < old.size(); ++i)
        spline_.parameters[i] = (spline_.parameters[i] + old[i]) / 2;
    }
    spline_.parameters = old;
    return false;
  }

  const FitTarget& target_;
  FlightLimits limits_;
  std::span<const Leeway> leeways_;
  Spline& spline_;
  SplineEquations plain_;
  double penalty_ = 0.1;
};

}  // namespace

Spline fitSpline(const FitTarget& target, std::vector<double> knots, size_t most_pieces) {
  for (;;) {
    Spline spline(knots);
    spline.parameters = equationsOfFit(target, spline).solve();
    const std::optional<size_t> piece = pieceToHalve(target, spline);
    if (!piece || spline.pieces() >= most_pieces) return spline;
    const auto end = knots.begin() + static_cast<ptrdiff_t>(*piece) + 1;
    // On a sample, since accelerations peak at knots and must be seen there.
    knots.insert(end, std::round((end[-1] + end[0]) / 2 / target.period) * target.period);
  }
}

void fitWithinLimits(const FitTarget& target, const FlightLimits& limits,
                     std::span<const Leeway> leeways, Spline& spline) {
  LimitedFit(target, limits, leeways, spline).run();
}

}  // namespace flockd
