// The default search beside pagmo's strongest methods: the same function objects and budget, one
// thread, run by turns. Prints the medians as a Markdown table, with mean ranks and processor time.
//
//   optimize_bench [RUNS] [rotated | shifted | plain] [DIMENSIONS] [PAGMO'S POPULATION]

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pagmo/algorithms/cmaes.hpp>
#include <pagmo/algorithms/de1220.hpp>
#include <pagmo/algorithms/sade.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>
#include <tbb/global_control.h>

#include <array>
#include <ctime>

#include "engine/optimize/functions.h"
#include "engine/optimize/minimize.h"

namespace {

using namespace flockd::optimize;

constexpr unsigned kEvaluationsForEachVariable = 10'000;
constexpr double kSolved = 1e-8;  // lower values count as equal, as in the CEC competitions
constexpr std::array kMethods = {"flockd", "cmaes", "sade", "de1220"};

struct Contest {
  std::vector<Variable> variables;
  PointCost cost;
  unsigned population = 0;
  uint64_t budget() const { return kEvaluationsForEachVariable * variables.size(); }

  // These two make it a problem for pagmo.
  pagmo::vector_double fitness(const pagmo::vector_double& x) const { return {cost(x).value}; }
  std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const {
    return {pagmo::vector_double(variables.size(), variables[0].low),
            pagmo::vector_double(variables.size(), variables[0].high)};
  }
};

// pagmo's own tolerances would stop it at about 1e-6, so they are tightened. A run that has
// converged starts again from new points, so that each method spends the whole budget.
double runPagmo(const Contest& contest, size_t method, unsigned seed) {
  constexpr double kTolerance = 1e-12;
  double best = INFINITY;
  for (uint64_t spent = 0; spent + 2 * uint64_t{contest.population} <= contest.budget();
       seed += 1000) {
    const auto rounds = static_cast<unsigned>((contest.budget() - spent) / contest.population - 1);
    pagmo::population points(pagmo::problem(contest), contest.population, seed);
    if (method == 1) {
      points = pagmo::cmaes(rounds, -1, -1, -1, -1, 0.5, kTolerance, kTolerance, false, true, seed)
                   .evolve(points);
    } else if (method == 2) {
      points = pagmo::sade(rounds, 2, 1, kTolerance, kTolerance, false, seed).evolve(points);
    } else {
      points = pagmo::de1220(rounds, pagmo::de1220_statics<void>::allowed_variants, 1, kTolerance,
                             kTolerance, false, seed)
                   .evolve(points);
    }
    spent += points.get_problem().get_fevals();
    best = std::min(best, points.champion_f()[0]);
  }
  return best;
}

double run(const Contest& contest, size_t method, unsigned seed) {
  if (method > 0) return runPagmo(contest, method, seed);
  return minimize(contest.variables, pointByPoint(contest.cost),
                  {.evaluations = contest.budget(), .seed = seed})
      .cost.value;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

using Row = std::array<double, kMethods.size()>;

// To three digits, so that two methods on the same local minimum share a rank.
Row mediansOf(const Contest& contest, unsigned runs, Row& seconds) {
  std::array<std::vector<double>, kMethods.size()> values;
  for (unsigned seed = 1; seed <= runs; ++seed) {
    for (size_t method = 0; method < kMethods.size(); ++method) {
      const std::clock_t start = std::clock();
      values[method].push_back(run(contest, method, seed));
      seconds[method] += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / runs;
    }
  }
  Row medians{};
  for (size_t method = 0; method < kMethods.size(); ++method) {
    const double value = median(values[method]);
    medians[method] = value < kSolved ? 0 : std::stod(fmt::format("{:.3g}", value));
  }
  return medians;
}

double rankAmong(const Row& values, double own) {
  const auto better = std::ranges::count_if(values, [&](double value) { return value < own; });
  return static_cast<double>(better) + static_cast<double>(std::ranges::count(values, own) + 1) / 2;
}

}  // namespace

int main(int argc, char** argv) {
  const unsigned runs = argc > 1 ? std::max(1, std::stoi(argv[1])) : 15;
  const std::string form = argc > 2 ? argv[2] : "rotated";
  const size_t dimensions = argc > 3 ? std::max(2, std::stoi(argv[3])) : 30;
  const unsigned population = argc > 4 ? std::max(8, std::stoi(argv[4])) : 40;
  const FunctionTransform transform{.shift = form != "plain", .rotate = form == "rotated"};
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);

  fmt::print("| {} | {} |\n|---|---|---|---|---|\n", form, fmt::join(kMethods, " | "));
  Row ranks{}, seconds{};
  for (const TestFunction& function : testFunctions()) {
    const std::vector<Variable> variables = function.variables(dimensions);
    const Row medians = mediansOf(
        {variables, transformed(function, variables, transform), population}, runs, seconds);
    for (size_t method = 0; method < kMethods.size(); ++method)
      ranks[method] +=
          rankAmong(medians, medians[method]) / static_cast<double>(testFunctions().size());
    const bool is_lost = std::ranges::min(medians) < medians[0];
    fmt::print("| {}{} | {:.3g} |\n", function.name, is_lost ? " (a loss)" : "",
               fmt::join(medians, " | "));
  }
  fmt::print("| mean rank | {:.2f} |\n", fmt::join(ranks, " | "));
  fmt::print("| seconds for one run of each | {:.2f} |\n", fmt::join(seconds, " | "));
}
