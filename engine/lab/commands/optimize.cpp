// flocklab optimize: minimises a test function, a formula, a curve's error or a program's output.
#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

#include <mutex>

#include "common/error.h"
#include "common/json.h"
#include "engine/lab/cli/interruption.h"
#include "engine/lab/cli/progress.h"
#include "engine/lab/output/output_files.h"
#include "engine/lab/output/statistics.h"
#include "engine/lab/search/history.h"
#include "engine/lab/search/problem.h"
#include "engine/sim/execution/execution.h"

namespace flockd {
namespace {

constexpr uint64_t kMostSearches = 1000;

struct OptimizeOptions {
  ProblemSetup problem;
  SearchSetup search;
  uint64_t runs = 1;
  int threads = 0;
};

// Searches with consecutive seeds, side by side.
std::vector<optimize::Result> searchRepeatedly(const Problem& problem,
                                               const optimize::Options& options, size_t runs) {
  ProgressLine progress("evaluations", options.evaluations * runs);
  std::atomic<uint64_t> evaluations = 0;
  std::mutex showing;
  std::vector<optimize::Result> results(runs);
  tbb::parallel_for(size_t{0}, runs, [&](size_t run) {
    const optimize::Objective objective = optimize::pointByPoint(problem.cost, options.interrupt);
    const auto counted = [&](const optimize::Points& points, std::span<optimize::Cost> costs) {
      objective(points, costs);
      // Another run has failed, and oneTBB is waiting to throw its error.
      if (tbb::is_current_task_group_canceling()) throw std::runtime_error("cancelled");
      evaluations += costs.size();
      if (const std::unique_lock lock{showing, std::try_to_lock}) progress.show(evaluations);
    };
    optimize::Options own = options;
    own.seed += run;
    results[run] = optimize::minimize(problem.variables, counted, own);
  });
  return results;
}

// With no target, a run has converged once it is as good as it gets, to six digits or 1e-8.
double evaluationsToConverge(const optimize::Result& run, std::optional<double> target) {
  const double goal = target.value_or(run.cost.value + 1e-6 * std::abs(run.cost.value) + 1e-8);
  const std::optional<uint64_t> count = run.evaluationsTo(goal);
  return count ? static_cast<double>(*count) : NAN;
}

Json summaryOfSearches(const std::vector<optimize::Result>& runs, std::optional<double> target) {
  std::vector<double> values, converged;
  Json stopped_by = Json::object();
  double on_bound = 0;
  for (const optimize::Result& run : runs) {
    if (run.evaluations == 0) continue;  // Ctrl-C came before its turn
    values.push_back(run.cost.feasible() ? run.cost.value : NAN);
    converged.push_back(evaluationsToConverge(run, target));
    stopped_by[nameOf(run.stop)] = stopped_by.value(nameOf(run.stop), 0) + 1;
    on_bound += run.on_bound;
  }
  Json summary = toJson(spreadOf(values));
  summary.update({{"count", values.size()},
                  {"values", values},
                  {"evaluations_to_converge", toJson(spreadOf(converged))},
                  {"stopped_by", stopped_by},
                  {"share_on_bound", on_bound / static_cast<double>(values.size())}});
  return summary;
}

std::vector<std::string> doubtsAbout(const Problem& problem, const optimize::Result& best) {
  std::vector<std::string> doubts;
  if (!best.settled && best.stop != optimize::Stop::kInterrupt) {
    doubts.push_back(fmt::format(
        "the search had not settled after {} evaluations; raise --evaluations", best.evaluations));
  }
  // Real variables come first. A design often ends on a bound, but a fit seldom should.
  for (size_t d = 0; problem.fit && d < problem.variables.size(); ++d) {
    const auto& [name, low, high, kind] = problem.variables[d];
    const double x = best.position[d];
    if (kind == optimize::Variable::Kind::kReal && low < high && (x == low || x == high))
      doubts.push_back(
          fmt::format("'{}' ended on its bound {}; wider bounds may fit better", name, x));
  }
  return doubts;
}

Json describeBest(const Problem& problem, const optimize::Result& best) {
  Json report = {{"value", best.cost.value}, {"settled", best.settled}};
  report.update(problem.describe(best.position));
  return report;
}

Json runOptimize(const OptimizeOptions& options) {
  if (options.runs < 1 || options.runs > kMostSearches) {
    throw InputError("usage", fmt::format("--runs must be from 1 to {}", kMostSearches));
  }
  const Problem problem = options.problem.build();
  optimize::Options search = options.search.resolve(problem.usualEvaluations());
  search.constraints = problem.constraints;
  if (problem.fit) search.residuals = [&](auto point) { return problem.fit->residuals(point); };
  optimize::checkProblem(problem.variables, search);
  checkLabOutputs(historyOutputs(options.search), options.problem.inputs());

  // Copies of a program may trample each other's files, so several run only on request.
  const bool alone = options.threads == 0 && !options.problem.program.empty();
  std::vector<optimize::Result> runs;
  withThreads(alone ? 1 : options.threads,
              [&] { runs = searchRepeatedly(problem, search, options.runs); });
  const auto best = std::ranges::min_element(runs, std::less(), &optimize::Result::cost);
  optimize::requireSolution(*best);
  writeHistory(options.search, problem.title, runs);

  Json settings = toJson(search);
  settings.update(options.problem.describe());
  settings.update({{"variables", boundsOf(problem.variables)}, {"runs", options.runs}});
  uint64_t evaluations = 0;
  for (const optimize::Result& run : runs) evaluations += run.evaluations;
  Json report = {{"best", describeBest(problem, *best)},
                 {"runs", summaryOfSearches(runs, search.target)},
                 {"evaluations", evaluations},
                 {"interrupted", interruption().load()},
                 {"seed", search.seed},
                 {"settings", settings}};
  report["best"]["seed"] = search.seed + (best - runs.begin());
  for (const std::string& doubt : doubtsAbout(problem, *best)) {
    fmt::print(stderr, "flocklab: warning: {}\n", doubt);
    report["warnings"].push_back(doubt);
  }
  return report;
}

}  // namespace

Subcommand optimizeSubcommand() {
  const auto options = std::make_shared<OptimizeOptions>();
  std::vector<Option> own = options->problem.options();
  own.push_back({"--runs", "R", "The number of searches, with consecutive seeds", &options->runs});
  own.push_back({"--threads", "T",
                 "The number of threads; by default one per core, or one with --program",
                 &options->threads});
  return {"optimize", "Minimise a function, fit a curve, or plan a route or a roster",
          "flocklab optimize --function rastrigin --dim 30 --runs 15",
          options->search.optionsAfter(own), [options] { return runOptimize(*options); }};
}

}  // namespace flockd
