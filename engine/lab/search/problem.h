#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/language/arrays.h"
#include "engine/lab/cli/subcommand.h"
#include "engine/lab/search/curve_fit.h"
#include "engine/optimize/minimize.h"

namespace flockd {

struct Problem {
  std::string title;
  std::vector<optimize::Variable> variables;
  optimize::PointCost cost;
  std::vector<optimize::Constraint> constraints;
  language::Arrays arrays;
  std::optional<CurveFit> fit;

  // The budget if none is given.
  uint64_t usualEvaluations() const;

  // Its `position`, its `variables` by name, and what else there is to say of it.
  Json describe(std::span<const double> point) const;
};

// The options of `optimize` that say what to minimise.
struct ProblemSetup {
  std::string function, formula, data, program;
  std::optional<uint64_t> dimensions;
  bool shift = false, rotate = false;
  std::vector<std::string> variables, integers, orders, tables, constraints, aliases;
  std::string bounds, measured_column = "y";
  double timeout = 60;

  std::vector<Option> options();

  // Throws InputError.
  Problem build() const;

  // The options that apply to this kind of problem.
  Json describe() const;

  // The tables, and the files that the command of the program names.
  std::vector<std::filesystem::path> inputs() const;
};

}  // namespace flockd
