#include "common/exact_math.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace flockd::exact {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

template <size_t Terms>
constexpr std::array<double, Terms> series(auto coefficient) {
  std::array<double, Terms> coefficients{};
  for (size_t k = 0; k < Terms; ++k) coefficients[Terms - 1 - k] = coefficient(static_cast<int>(k));
  return coefficients;
}

constexpr double factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

constexpr auto kInverseFactorials = series<13>([](int k) { return 1 / factorial(k); });
constexpr auto kInverseOddFactorials = series<10>([](int k) { return 1 / factorial(2 * k + 1); });
constexpr auto kInverseOdds = series<11>([](int k) { return 1.0 / (2 * k + 1); });

double horner(const auto& coefficients, double x) {
  double sum = 0;
  for (const double coefficient : coefficients) sum = sum * x + coefficient;
  return sum;
}

}  // namespace

double sin(double radians) {
  const double half_turns = std::floor(radians / pi + 0.5);
  const double x = radians - half_turns * pi;
  const bool odd = half_turns != 2 * std::floor(half_turns / 2);
  return (odd ? -x : x) * horner(kInverseOddFactorials, -x * x);
}

double cos(double radians) { return sin(radians + pi / 2); }

double atan2(double y, double x) {
  const double longer = std::max(std::abs(x), std::abs(y));
  if (longer == 0) return 0;
  double tangent = std::min(std::abs(x), std::abs(y)) / longer;
  for (int halving = 0; halving < 2; ++halving) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  double angle = 4 * tangent * horner(kInverseOdds, -tangent * tangent);
  if (std::abs(y) > std::abs(x)) angle = pi / 2 - angle;
  return std::copysign(x < 0 ? pi - angle : angle, y);
}

double exp(double x) {
  x = std::clamp(x, -800.0, 800.0);
  const double doublings = std::floor(x / ln2 + 0.5);
  return std::ldexp(horner(kInverseFactorials, x - doublings * ln2), static_cast<int>(doublings));
}

double log(double x) {
  int doublings = 0;
  const double mantissa = std::frexp(x, &doublings) * std::numbers::sqrt2;
  const double ratio = (mantissa - 1) / (mantissa + 1);
  return 2 * ratio * horner(kInverseOdds, ratio * ratio) + (doublings - 0.5) * ln2;
}

}  // namespace flockd::exact
