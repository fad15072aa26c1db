#include "engine/optimize/functions.h"

#include <fmt/core.h>

#include <array>
#include <memory>
#include <numbers>

#include "common/error.h"
#include "common/exact_math.h"
#include "common/random.h"
#include "engine/optimize/cholesky.h"

namespace flockd::optimize {
namespace {

double square(double x) { return x * x; }

// 1 - cos 2πt, as 2 sin² πt, which does not cancel near the optimum. The square has period 1 and
// no sign, so this takes a third of the time of exact::sin and gives the same bits everywhere too.
inline double ripple(double turns) {
  constexpr double kRounder = 0x1.8p52;  // adding it pushes the fraction out of the mantissa
  const double angle = std::numbers::pi * (turns - ((turns + kRounder) - kRounder));
  double ratio = 1;  // sin(angle) / angle, by Taylor's series
#pragma GCC unroll 9
  for (int n = 18; n > 0; n -= 2) ratio = 1 - square(angle) * (1.0 / (n * (n + 1))) * ratio;
  return 2 * square(angle * ratio);
}

double ripples(std::span<const double> x) {
  double sum = 0;
  for (const double coordinate : x) sum += ripple(coordinate);
  return sum;
}

double sphere(std::span<const double> x) { return dot(x, x); }

double rastrigin(std::span<const double> x) { return sphere(x) + 10 * ripples(x); }

double ackley(std::span<const double> x) {
  const auto n = static_cast<double>(x.size());
  return 20 * (1 - exact::exp(-0.2 * std::sqrt(sphere(x) / n))) +
         std::numbers::e * (1 - exact::exp(-ripples(x) / n));
}

double rosenbrock(std::span<const double> x) {
  double sum = 0;
  for (size_t d = 0; d + 1 < x.size(); ++d) {
    sum += 100 * square(x[d + 1] - square(x[d])) + square(1 - x[d]);
  }
  return sum;
}

double griewank(std::span<const double> x) {
  double product = 1;
  for (size_t d = 0; d < x.size(); ++d) {
    product *= 1 - ripple(x[d] / (2 * std::numbers::pi * std::sqrt(static_cast<double>(d + 1))));
  }
  return sphere(x) / 4000 + (1 - product);
}

// Its steepest axis is a million times as steep as its flattest.
double ellipsoid(std::span<const double> x) {
  const double ratio =
      exact::exp(6 * std::numbers::ln10 / std::max(1.0, static_cast<double>(x.size()) - 1));
  double sum = 0;
  for (size_t d = x.size(); d-- > 0;) sum = sum * ratio + square(x[d]);
  return sum;
}

// A valley with a sharp floor, where slopes mislead.
double ridge(std::span<const double> x) {
  return square(x[0]) + 100 * std::sqrt(sphere(x.subspan(1)));
}

// Ripples in rings round the optimum.
double salomon(std::span<const double> x) {
  const double radius = std::sqrt(sphere(x));
  return ripple(radius) + 0.1 * radius;
}

// Schwefel's problem 2.21: only the worst coordinate counts.
double largest(std::span<const double> x) {
  double most = 0;
  for (const double coordinate : x) most = std::max(most, std::abs(coordinate));
  return most;
}

// Flat terraces, with no slope anywhere.
double terraces(std::span<const double> x) {
  double sum = 0;
  for (const double coordinate : x) sum += square(std::floor(coordinate + 0.5));
  return sum;
}

constexpr std::array kTestFunctions = {
    TestFunction{"sphere", sphere, 100, 0},     TestFunction{"rastrigin", rastrigin, 5.12, 0},
    TestFunction{"ackley", ackley, 32, 0},      TestFunction{"rosenbrock", rosenbrock, 30, 1},
    TestFunction{"griewank", griewank, 600, 0}, TestFunction{"ellipsoid", ellipsoid, 100, 0},
    TestFunction{"ridge", ridge, 100, 0},       TestFunction{"salomon", salomon, 100, 0},
    TestFunction{"max", largest, 100, 0},       TestFunction{"step", terraces, 100, 0}};

// Gram-Schmidt on normal draws, which makes every rotation equally likely.
Points randomRotation(size_t dimensions) {
  Random random(dimensions, 2, 0, 0);
  Points axes(dimensions, dimensions);
  for (size_t row = 0; row < dimensions; ++row) {
    const auto axis = axes[row];
    for (double& component : axis) component = random.normal();
    for (size_t earlier = 0; earlier < row; ++earlier) {
      const double overlap = dot(axis, axes[earlier]);
      for (size_t d = 0; d < dimensions; ++d) axis[d] -= overlap * axes[earlier][d];
    }
    const double length = std::sqrt(sphere(axis));
    for (double& component : axis) component /= length;
  }
  return axes;
}

}  // namespace

std::vector<Variable> TestFunction::variables(size_t dimensions) const {
  std::vector<Variable> all;
  for (size_t d = 1; d <= dimensions; ++d) all.push_back({fmt::format("x{}", d), -bound, bound});
  return all;
}

std::span<const TestFunction> testFunctions() { return kTestFunctions; }

const TestFunction& testFunction(std::string_view name) {
  std::vector<std::string> known;
  for (const TestFunction& function : kTestFunctions) {
    if (function.name == name) return function;
    known.emplace_back(function.name);
  }
  throw unknownName("function", name, known);
}

PointCost transformed(const TestFunction& function, const std::vector<Variable>& variables,
                      FunctionTransform transform) {
  const size_t dimensions = variables.size();
  if (!transform.shift && !transform.rotate) return function.value;
  if (transform.rotate && dimensions > kMaxRotatedVariables) {
    throw InputError("limit",
                     fmt::format("at most {} variables can be rotated", kMaxRotatedVariables));
  }
  std::vector<double> center(dimensions, function.optimum);
  if (transform.shift) {
    Random random(dimensions, 1, 0, 0);
    for (size_t d = 0; d < dimensions; ++d) {
      center[d] = variables[d].low + random.uniform(0.1, 0.9) * variables[d].width();
    }
  }
  const auto axes =
      transform.rotate ? std::make_shared<Points>(randomRotation(dimensions)) : nullptr;

  return [=, offset = center, seen = center](std::span<const double> x) mutable {
    for (size_t d = 0; d < dimensions; ++d) offset[d] = x[d] - center[d];
    for (size_t d = 0; d < dimensions; ++d) {
      seen[d] = function.optimum + (axes ? dot((*axes)[d], offset) : offset[d]);
    }
    return function.value(seen);
  };
}

}  // namespace flockd::optimize
