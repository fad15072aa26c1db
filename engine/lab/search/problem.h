#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/lab/cli/subcommand.h"
#include "engine/optimize/objective.h"

namespace flockd {

struct Problem {
  std::string title;
  std::vector<optimize::Variable> variables;
  optimize::PointCost cost;
  std::function<Json(std::span<const double> point)> fit_quality = {};  // for a curve fit
};

// The options of `optimize` that say what to minimise.
struct ProblemSetup {
  std::string function, formula, data, program;
  std::optional<uint64_t> dimensions;
  bool shift = false, rotate = false;
  std::vector<std::string> variables, constraints, aliases;
  std::string bounds, measured_column = "y";
  double timeout = 60;

  std::vector<Option> options();

  // Throws InputError.
  Problem build() const;

  // The options that apply to this kind of problem.
  Json describe() const;

  // The table, and the files that the command of the program names.
  std::vector<std::filesystem::path> inputs() const;
};

}  // namespace flockd
