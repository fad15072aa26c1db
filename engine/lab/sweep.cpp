// flocklab sweep: a run for every combination of values, and every seed.
#include <fmt/core.h>

#include <set>

#include "common/csv.h"
#include "common/files.h"
#include "engine/lab/output_files.h"
#include "engine/lab/progress.h"
#include "engine/lab/report.h"
#include "engine/lab/setup.h"
#include "engine/lab/sweep_file.h"
#include "engine/lab/sweep_summary.h"
#include "engine/lab/trial.h"
#include "engine/lab/workers.h"
#include "engine/scenario/scenario.h"

namespace flockd {
namespace {

constexpr int kSweepFormat = 1;

struct SweepOptions {
  Setup setup;
  uint64_t steps = 0, seeds = 1, average = 1;
  std::vector<std::string> variations, plotted;
  std::string out, summary, plot;
};

// Making one starts a run of every setting, so that a bad one fails before any work.
class Sweep {
 public:
  explicit Sweep(const SweepOptions& options)
      : options_(options),
        base_(options.setup.load()),
        grid_(options.variations, options.seeds),
        first_seed_(seedOf(base_)) {
    std::set<std::string> seen;
    for (size_t setting = 0; setting < grid_.settings(); ++setting) {
      for (const std::string& name : checkedMetrics(setting)) {
        if (seen.insert(name).second) metrics_.push_back(name);
      }
    }
    // A varied `count` already has a column of that name.
    for (const SweepGrid::Axis& axis : grid_.axes()) std::erase(metrics_, axis.key);
  }

  const SweepGrid& grid() const { return grid_; }
  const std::vector<std::string>& metrics() const { return metrics_; }

  // All that decides the table's bytes.
  Json identity() const {
    Json vary = Json::array();
    for (const auto& axis : grid_.axes()) {
      vary.push_back({{"key", axis.key}, {"values", axis.values}});
    }
    return {{"sweep_format", kSweepFormat},
            {"model_version", kModelVersion},
            {"settings", base_},
            {"vary", vary},
            {"seed", first_seed_},
            {"seeds", options_.seeds},
            {"steps", options_.steps},
            {"average", options_.average}};
  }

  // Returns how many runs the table held already.
  size_t fillTable(const Workers& workers) const {
    std::vector<std::string> names = metrics_;
    names.emplace_back("state_hash");
    SweepFile table(options_.out, identity(), grid_.keyCells() + "seed," + csvLine(names),
                    grid_.runs(), [&](size_t run) { return rowStart(run); });
    const size_t first = table.rows();
    ProgressLine progress("runs", grid_.runs() - first);
    const auto task = [&](size_t i) {
      return trialTask(scenarioOf(first + i), options_.steps, options_.average);
    };
    workers.share(grid_.runs() - first, task, [&](size_t i, const std::string& result) {
      table.append(rowStart(first + i) + rowEnd(parseJson(result)));
      progress.show(i + 1);
    });
    return first;
  }

 private:
  uint64_t seedOfRun(size_t run) const { return first_seed_ + run % grid_.seeds(); }

  Json scenarioOf(size_t run) const {
    Json scenario = grid_.scenario(base_, run / grid_.seeds());
    scenario["seed"] = seedOfRun(run);
    return scenario;
  }

  std::vector<std::string> checkedMetrics(size_t setting) {
    const std::string place =
        options_.setup.scenario + (grid_.axes().empty() ? "" : " with " + grid_.label(setting));
    try {
      const Run run(scenarioOf((setting + 1) * grid_.seeds() - 1));
      warnings_.show(run, place + ": ");
      return namesOf(metricColumns(run.world().settings()));
    } catch (const InputError& error) {
      throw error.within(place);
    }
  }

  std::string rowStart(size_t run) const {
    return fmt::format("{}{},", grid_.valueCells(run / grid_.seeds()), seedOfRun(run));
  }

  std::string rowEnd(const Json& result) const {
    std::vector<double> values;
    for (const std::string& name : metrics_) {
      const Json value = result.at("values").value(name, Json());
      values.push_back(value.is_null() ? NAN : value.get<double>());
    }
    return fmt::format("{},{}\n", csvNumbers(values), result.at("state_hash").get<std::string>());
  }

  const SweepOptions& options_;
  Json base_;
  SweepGrid grid_;
  uint64_t first_seed_;
  std::vector<std::string> metrics_;
  Warnings warnings_;
};

Json runSweep(const SweepOptions& options) {
  const Workers workers(options.setup.threads, runTrial);
  if (!workers.leads()) return {};

  checkAverage(options.average, options.steps);
  options.setup.requireOwnFiles(
      {options.out, SweepFile::settingsPath(options.out), options.summary, options.plot});
  if (!options.plot.empty() && options.variations.empty()) {
    throw InputError("usage", "--plot needs a key to plot against; give one with --vary");
  }
  const Sweep sweep(options);
  const std::vector<std::string> usual = {"polarization", "clusters", "mean_neighbors"};
  const auto plotted =
      findMetrics(options.plotted.empty() ? usual : options.plotted, sweep.metrics());
  checkPlot(options.plot);
  checkWritable(options.summary);

  const size_t runs_found = sweep.fillTable(workers);
  const SweepSummary summary(options.out, sweep.grid(), sweep.metrics());
  if (!options.summary.empty()) writeFile(options.summary, summary.toCsv());
  if (!options.plot.empty())
    writePlot(options.plot, options.setup.scenario, summary.panels(plotted));

  Json report = sweep.identity();
  report.update({{"runs", sweep.grid().runs()}, {"runs_resumed", runs_found}});
  report["summary"] = verbatim(summary.toJsonText());
  return report;
}

}  // namespace

Subcommand sweepSubcommand() {
  const auto options = std::make_shared<SweepOptions>();
  return {
      "sweep", "Run a grid of values and seeds, on all cores or under mpirun",
      "flocklab sweep classic --steps 500 --vary weights.alignment=0:1:0.25 --seeds 5 "
      "--out sweep.csv",
      options->setup.optionsWith({
          {"--steps", "N", "Ticks in each run", &options->steps, true},
          {"--vary", "KEY=VALUES", "A,B,C or FROM:TO:STEP; may be repeated", &options->variations},
          {"--seeds", "K", "Runs for each setting, from the scenario's seed up", &options->seeds},
          {"--average", "N", "Give the metrics' means over the last N ticks", &options->average},
          {"--out", "OUT.csv", "A row for each run; an unfinished one is continued", &options->out,
           true},
          {"--summary", "FILE.csv", "Write each setting's spread", &options->summary},
          {"--plot", "FILE", "Draw the summary, as .png or .svg", &options->plot},
          {"--show", "METRIC", "What to draw; may be repeated", &options->plotted},
      }),
      [options] { return runSweep(*options); }};
}

}  // namespace flockd
