#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/formula.h"
#include "common/json.h"
#include "engine/lab/experiment/setup.h"
#include "engine/lab/parallel/workers.h"
#include "engine/lab/search/search_setup.h"

// What `tune` and `train` share: a search for the scenario that does best by a formula.
namespace flockd {

struct TuningOptions {
  Setup setup;
  SearchSetup search;
  uint64_t steps = 0, seeds = 3, fresh_seeds = 10, average = 1;
  std::string formula, out;

  // The subcommand's own options, then these.
  std::vector<Option> optionsAfter(std::vector<Option> own);

  // Checks the options, and gives the scenario. Throws InputError.
  Json load() const;
};

// The scenarios to choose among.
struct SearchSpace {
  std::vector<optimize::Variable> variables;
  std::vector<double> start;
  std::function<Json(std::span<const double>)> scenario_at;
};

class Tuning {
 public:
  Tuning(const TuningOptions& options, const Workers& workers, Json base, SearchSpace choices);

  // Gives the best point.
  const std::vector<double>& search(uint64_t default_evaluations);

  // Call this after search(). It writes the history, and gives a report that compares the best
  // scenario with the base, on fresh seeds.
  Json finish() const;

 private:
  using Scores = std::vector<double>;  // one for each seed; NaN where a run was not made

  void evaluate(const optimize::Points& points, std::span<optimize::Cost> costs) const;
  Json compareOnFreshSeeds(const Json& tuned) const;
  std::vector<Scores> score(const std::vector<Json>& scenarios, uint64_t first,
                            uint64_t seeds) const;
  double scoreOf(const Json& measured) const;

  const TuningOptions& options_;
  const Workers& workers_;
  Json base_;
  SearchSpace choices_;
  uint64_t first_seed_;
  std::vector<std::string> metrics_;
  mutable Formula formula_;
  optimize::Options search_;
  optimize::Result result_;
};

}  // namespace flockd
