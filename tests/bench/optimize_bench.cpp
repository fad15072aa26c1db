// The optimiser beside pagmo's particle swarm: the same function objects, 30 dimensions, 300,000
// evaluations, one thread, run alternately. Prints medians as a Markdown table.
//
//   optimize_bench [RUNS] [plain | shifted | rotated]

#include <fmt/core.h>
#include <pagmo/algorithms/pso.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>
#include <tbb/global_control.h>

#include <ctime>

#include "engine/optimize/functions.h"
#include "engine/optimize/minimize.h"

namespace {

using namespace flockd::optimize;

constexpr size_t kDimensions = 30;
constexpr unsigned kEvaluations = 300'000;
constexpr unsigned kParticles = 40;

struct PagmoProblem {
  PointCost cost;
  double bound = 1;

  pagmo::vector_double fitness(const pagmo::vector_double& x) const { return {cost(x).value}; }
  std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const {
    return {pagmo::vector_double(kDimensions, -bound), pagmo::vector_double(kDimensions, bound)};
  }
};

double runPagmo(const TestFunction& function, const PointCost& cost, unsigned seed) {
  pagmo::pso swarm(kEvaluations / kParticles - 1);
  swarm.set_seed(seed);
  const pagmo::population start(pagmo::problem(PagmoProblem{cost, function.bound}), kParticles,
                                seed);
  return swarm.evolve(start).champion_f()[0];
}

double runOurs(const TestFunction& function, const PointCost& cost, unsigned seed) {
  return minimize(function.variables(kDimensions), pointByPoint(cost),
                  {.evaluations = kEvaluations, .seed = seed})
      .cost.value;
}

struct Tally {
  std::vector<double> values, rates;

  // Processor time, which other load on the machine disturbs less than the wall clock.
  void add(const std::function<double()>& run) {
    const std::clock_t start = std::clock();
    values.push_back(run());
    rates.push_back(1e-6 * kEvaluations * CLOCKS_PER_SEC /
                    static_cast<double>(std::clock() - start));
  }
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace

int main(int argc, char** argv) {
  const unsigned runs = argc > 1 ? std::max(1, std::stoi(argv[1])) : 15;
  const std::string form = argc > 2 ? argv[2] : "plain";
  const FunctionTransform transform{.shift = form != "plain", .rotate = form == "rotated"};
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);

  fmt::print("| {} | flockd | pagmo | flockd, M/s | pagmo, M/s | ratio |\n", form);
  fmt::print("|---|---|---|---|---|---|\n");
  for (const TestFunction& function : testFunctions()) {
    const PointCost cost = transformed(function, function.variables(kDimensions), transform);
    Tally ours, theirs;
    for (unsigned seed = 1; seed <= runs; ++seed) {
      ours.add([&] { return runOurs(function, cost, seed); });
      theirs.add([&] { return runPagmo(function, cost, seed); });
    }
    fmt::print("| {} | {:.3g} | {:.3g} | {:.2f} | {:.2f} | {:.1f} |\n", function.name,
               median(ours.values), median(theirs.values), median(ours.rates), median(theirs.rates),
               median(ours.rates) / median(theirs.rates));
  }
}
