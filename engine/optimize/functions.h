#pragma once

#include <cstdint>
#include <string_view>

#include "engine/optimize/objective.h"

namespace flockd::optimize {

// A standard test function, whose least value is 0.
struct TestFunction {
  std::string_view name;
  double (*value)(std::span<const double> x);
  double bound;    // the usual range of each variable is ±bound
  double optimum;  // each coordinate of the least point

  std::vector<Variable> variables(size_t dimensions) const;
};

std::span<const TestFunction> testFunctions();
const TestFunction& testFunction(std::string_view name);  // throws InputError

// Removes the regularities of a test function that an optimiser could exploit by accident.
struct FunctionTransform {
  bool shift = false;   // moves the optimum to a random place in the inner 80% of the range
  bool rotate = false;  // turns the function about its optimum, so that no variable stands alone
};

constexpr size_t kMaxRotatedVariables = 1000;

// The shift and the rotation depend on the variables alone, so all seeds meet the same problem.
PointCost transformed(const TestFunction& function, const std::vector<Variable>& variables,
                      FunctionTransform transform);

}  // namespace flockd::optimize
