// flocklab bench: how fast this machine steps a scenario.
#include <tbb/task_arena.h>

#include <fstream>
#include <numbers>
#include <numeric>

#include "common/error.h"
#include "common/json.h"
#include "engine/lab/cli/progress.h"
#include "engine/lab/experiment/setup.h"
#include "engine/lab/output/report.h"
#include "engine/lab/output/statistics.h"
#include "engine/scenario/scenario.h"

namespace flockd {
namespace {

struct BenchOptions {
  Setup setup;
  std::optional<uint64_t> count;
  uint64_t warmup = 200, steps = 100;
};

// Whatever the count, an agent starts with six neighbours.
Json standardFlock(uint64_t count) {
  constexpr double kPerception = 50, kNeighbors = 6;
  const double area = std::numbers::pi * static_cast<double>(std::max<uint64_t>(count, 1));
  const double side = std::round(kPerception * std::sqrt(area / kNeighbors));
  return {{"world", {side, side}}, {"count", count}, {"separation_radius", kPerception / 2}};
}

Json benchScenario(const BenchOptions& options) {
  if (!options.setup.scenario.empty()) {
    if (!options.count) return options.setup.load();
    throw InputError("usage", "--count sizes the standard flock; for a scenario, --set count=N");
  }
  return completeScenario(standardFlock(options.count.value_or(100'000)),
                          options.setup.assignments);
}

// getrusage() would give the parent's peak where that is higher, since it outlives exec().
double peakMemoryBytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

double millisecondsToMeasure(Run& run) {
  std::vector<double> times(5);
  for (double& time : times) {
    run.step();  // so that the agents are out of order, as they are in use
    const Stopwatch watch;
    run.world().measure();
    time = 1e3 * watch.seconds();
  }
  return spreadOf(times).median;
}

Json bench(const BenchOptions& options) {
  if (options.steps == 0) throw InputError("usage", "--steps must be 1 or more");
  Json scenario = benchScenario(options);
  Run run = options.setup.start(scenario);
  std::vector<double> step_ms;
  double agent_steps = 0;
  ProgressLine progress("steps", options.warmup + options.steps);
  for (uint64_t done = 0; step_ms.size() < options.steps; progress.show(++done)) {
    const Stopwatch watch;
    run.step();
    if (done < options.warmup) continue;
    step_ms.push_back(1e3 * watch.seconds());
    agent_steps += static_cast<double>(run.world().count());
  }
  const double seconds = std::accumulate(step_ms.begin(), step_ms.end(), 0.0) / 1e3;
  const double peak_bytes = peakMemoryBytes();

  Json report = reportOf(run);
  options.setup.describe(std::move(scenario), report);
  report.erase("histograms");
  report.erase("species");
  report["mean_neighbors"] = report.at("metrics").at("mean_neighbors");
  report["threads"] = tbb::this_task_arena::max_concurrency();
  report["agent_steps_per_second"] = std::round(agent_steps / seconds);
  report["step_ms"] = toJson(spreadOf(step_ms));
  report["peak_memory_bytes"] = peak_bytes;
  report["metrics_ms"] = millisecondsToMeasure(run);
  return report;
}

}  // namespace

Subcommand benchSubcommand() {
  const auto options = std::make_shared<BenchOptions>();
  std::vector<Option> all = options->setup.optionsWith({
      {"--count", "N", "Agents in the standard flock; 100000 by default", &options->count},
      {"--warmup", "N", "Untimed steps first, to let flocks form", &options->warmup},
      {"--steps", "N", "The number of timed steps", &options->steps},
      options->setup.simdOption(),
      options->setup.deviceOption(),
  });
  all.front().required = false;
  return {"bench", "Time the steps of a scenario, or of the standard flock",
          "flocklab bench --count 1000000 --threads 2", all,
          [options] { return options->setup.onThreads([&] { return bench(*options); }); }};
}

}  // namespace flockd
