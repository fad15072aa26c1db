#include "engine/lab/export/spline.h"

#include <algorithm>

namespace flockd {
namespace {

// On the span from 0 to 1, in ascending powers: Hermite's quintics for the first knot, u^3 (1 -
// u)^3 and u times that, and the quintics for the second knot.
constexpr std::array<std::array<double, Spline::kTerms>, Spline::kTerms> kBasis{{
    {1, 0, 0, -10, 15, -6, 0, 0},
    {0, 1, 0, -6, 8, -3, 0, 0},
    {0, 0, 0.5, -1.5, 1.5, -0.5, 0, 0},
    {0, 0, 0, 1, -3, 3, -1, 0},
    {0, 0, 0, 0, 1, -3, 3, -1},
    {0, 0, 0, 10, -15, 6, 0, 0},
    {0, 0, 0, -4, 7, -3, 0, 0},
    {0, 0, 0, 0.5, -1, 0.5, 0, 0},
}};

// From a parameter's own unit to a length.
std::array<double, Spline::kTerms> scalesFor(double span) {
  return {1, span, span * span, 1, 1, 1, span, span * span};
}

template <class T>
std::array<T, 3> valueAndDerivatives(const std::array<T, Spline::kTerms>& coefficients, double at) {
  T value{}, first{}, second{};
  for (size_t power = Spline::kTerms; power-- > 0;) {
    second = second * at + first * 2.0;
    first = first * at + value;
    value = value * at + coefficients[power];
  }
  return {value, first, second};
}

}  // namespace

size_t Spline::pieceAt(double time) const {
  return std::upper_bound(knots_.begin() + 1, knots_.end() - 1, time) - knots_.begin() - 1;
}

Spline::Polynomial Spline::polynomialOf(size_t piece) const {
  const double span = knots_[piece + 1] - knots_[piece];
  const auto scales = scalesFor(span);
  Polynomial polynomial{};
  double per_time = 1;
  for (size_t power = 0; power < kTerms; ++power, per_time /= span) {
    for (size_t term = 0; term < kTerms; ++term)
      polynomial[power] +=
          parameters[kStride * piece + term] * (kBasis[term][power] * scales[term]);
    polynomial[power] = polynomial[power] * per_time;
  }
  return polynomial;
}

std::array<double, Spline::kTerms> Spline::weightsAt(size_t piece, double time,
                                                     int derivative) const {
  const double span = knots_[piece + 1] - knots_[piece], share = (time - knots_[piece]) / span;
  std::array<double, kTerms> weights = scalesFor(span);
  const double per_time = 1 / weights[derivative];
  for (size_t term = 0; term < kTerms; ++term)
    weights[term] *= valueAndDerivatives(kBasis[term], share)[derivative] * per_time;
  return weights;
}

std::array<Vec3, 3> motionAt(const Spline::Polynomial& polynomial, double time) {
  return valueAndDerivatives(polynomial, time);
}

SplineEquations::SplineEquations(const Spline& spline)
    : spline_(&spline), matrix_(3 * spline.parameters.size()), right_(matrix_.size()) {}

void SplineEquations::addPoint(double time, Vec3 point, double weight) {
  const size_t piece = spline_->pieceAt(time), first = 3 * Spline::kStride * piece;
  const auto weights = spline_->weightsAt(piece, time, 0);
  for (size_t term = 0; term < Spline::kTerms; ++term) {
    for (int axis = 0; axis < 3; ++axis) {
      const size_t row = first + 3 * term + axis;
      right_[row] += weight * weights[term] * point[axis];
      for (size_t other = term; other < Spline::kTerms; ++other)
        matrix_[row][3 * (other - term)] += weight * weights[term] * weights[other];
    }
  }
}

void SplineEquations::addAlong(double time, int derivative, Vec3 direction, double value,
                               double weight) {
  const size_t piece = spline_->pieceAt(time), first = 3 * Spline::kStride * piece;
  const auto weights = spline_->weightsAt(piece, time, derivative);
  std::array<double, kBand> factors{};
  for (size_t i = 0; i < kBand; ++i)
    factors[i] = weights[i / 3] * direction[static_cast<int>(i % 3)];
  for (size_t i = 0; i < kBand; ++i) {
    right_[first + i] += weight * factors[i] * value;
    for (size_t j = i; j < kBand; ++j)
      matrix_[first + i][j - i] += weight * factors[i] * factors[j];
  }
}

// Gaussian elimination, which needs no pivoting since the matrix is positive definite.
std::vector<Vec3> SplineEquations::solve() && {
  const size_t size = right_.size();
  for (size_t row = 0; row < size; ++row) {
    for (size_t below = 1; below < kBand && row + below < size; ++below) {
      const double factor = matrix_[row][below] / matrix_[row][0];
      for (size_t j = below; j < kBand; ++j)
        matrix_[row + below][j - below] -= factor * matrix_[row][j];
      right_[row + below] -= factor * right_[row];
    }
  }
  std::vector<Vec3> parameters(size / 3);
  for (size_t row = size; row-- > 0;) {
    for (size_t j = 1; j < kBand && row + j < size; ++j)
      right_[row] -= matrix_[row][j] * right_[row + j];
    parameters[row / 3][static_cast<int>(row % 3)] = right_[row] /= matrix_[row][0];
  }
  return parameters;
}

}  // namespace flockd
