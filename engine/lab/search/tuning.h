#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/formula.h"
#include "common/json.h"
#include "engine/lab/experiment/trial.h"
#include "engine/lab/parallel/workers.h"
#include "engine/lab/search/constraints.h"
#include "engine/lab/search/search_setup.h"
#include "engine/lab/tracks/match.h"

// What `tune` and `train` share: a search for the scenario that does best by a formula.
namespace flockd {

struct TuningOptions {
  Setup setup;
  SearchSetup search;
  RunLength length;
  uint64_t seeds = 3, fresh_seeds = 10;
  std::string formula, out;
  std::vector<std::string> constraints;

  // The subcommand's own options, then these.
  std::vector<Option> optionsAfter(std::vector<Option> own);

  // Checks the options, and gives the scenario. No output may replace it, or one of the `inputs`.
  // Throws InputError.
  Json load(const std::vector<std::filesystem::path>& inputs = {}) const;
};

// The scenarios to choose among.
struct SearchSpace {
  std::vector<optimize::Variable> variables;
  std::vector<double> start;
  std::function<Json(std::span<const double>)> scenario_at;
};

class Tuning {
 public:
  // With a `match`, runs are filmed, and formulas may name their `mismatch`.
  Tuning(const TuningOptions& options, const Workers& workers, Json base, SearchSpace choices,
         const Match* match = nullptr);

  // Gives the best point.
  const std::vector<double>& search(uint64_t default_evaluations);

  // Call this after search(). It writes the history, and gives a report that compares the best
  // scenario with the base, on fresh seeds.
  Json finish() const;

 private:
  // Of one run. The value is NaN where the run was not made, or is unfinished.
  struct Score {
    double value = NAN, violation = 0;
    bool is_unfinished = false;
    Distributions distributions = {};
  };
  using Scores = std::vector<Score>;  // one for each seed

  static optimize::Cost costOf(const Scores& scores);
  Json summaryOf(const Scores& scores) const;

  void evaluate(const optimize::Points& points, std::span<optimize::Cost> costs,
                uint64_t first_seed) const;
  void compareOnFreshSeeds(const Json& tuned, Json& report) const;
  std::vector<Scores> score(const std::vector<Json>& scenarios, uint64_t first,
                            uint64_t seeds) const;
  Score scoreOf(const Json& result) const;

  const TuningOptions& options_;
  const Workers& workers_;
  Json base_;
  SearchSpace choices_;
  const Match* match_;
  uint64_t first_seed_;
  Trials trials_;
  Names names_;  // that formulas may use
  mutable Formula formula_;
  std::vector<optimize::Constraint> constraints_;
  optimize::Options search_;
  optimize::Result result_;
  mutable std::string refusal_;  // why the last trial that could not run was refused
};

}  // namespace flockd
