// flocklab sweep: a run for every combination of values, and every seed.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "common/csv.h"
#include "engine/control/model_changes.h"
#include "engine/lab/cli/progress.h"
#include "engine/lab/experiment/setup.h"
#include "engine/lab/experiment/trial.h"
#include "engine/lab/output/report.h"
#include "engine/lab/parallel/workers.h"
#include "engine/lab/sweep/derived_columns.h"
#include "engine/lab/sweep/sweep_file.h"
#include "engine/lab/sweep/sweep_summary.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/variables.h"

namespace flockd {
namespace {

constexpr int kSweepFormat = 1;

struct SweepOptions {
  Setup setup;
  RunLength length;
  uint64_t seeds = 1;
  std::vector<std::string> variations, derived, plotted;
  std::string out, summary, plot;

  // In the plot, and in the table on a terminal.
  std::vector<std::string> shownMetrics() const {
    if (!plotted.empty()) return plotted;
    return length.mayStopEarly() ? Names{"time"}
                                 : Names{"polarization", "clusters", "mean_neighbors"};
  }
};

// The constructor starts a run of every setting, so that a bad setting fails before any work.
class Sweep {
 public:
  explicit Sweep(const SweepOptions& options)
      : options_(options),
        base_(options.setup.load({{options.out, LabOutput::Kind::kSweepTable},
                                  {options.summary, LabOutput::Kind::kTable},
                                  {options.plot, LabOutput::Kind::kPlot}})),
        grid_(options.variations, options.seeds),
        trials_(options.setup, options.length, base_),
        first_seed_(seedOf(base_)) {
    if (options.length.mayStopEarly()) metrics_.emplace_back(kStoppedColumn);
    std::set<std::string> seen;
    for (size_t setting = 0; setting < grid_.settings(); ++setting) {
      for (const std::string& name : checkedMetrics(setting)) {
        if (seen.insert(name).second) metrics_.push_back(name);
      }
    }
    std::vector<std::string> inputs = metrics_;
    for (const auto& variable : byFormulaName(settingsOf(base_).variables))
      inputs.push_back(variable.first);
    derived_.emplace(options.derived, inputs);
    for (const SweepGrid::Axis& axis : grid_.axes()) {
      if (std::ranges::count(derived_->names(), axis.key) > 0)
        throw InputError("usage", fmt::format("the name '{}' is taken", excerpt(axis.key)));
    }
    metrics_.insert(metrics_.end(), derived_->names().begin(), derived_->names().end());
    // A varied `count` already has a column of that name.
    for (const SweepGrid::Axis& axis : grid_.axes()) std::erase(metrics_, axis.key);
  }

  const SweepGrid& grid() const { return grid_; }
  const std::vector<std::string>& metrics() const { return metrics_; }

  // Everything that determines the table's contents.
  Json identity() const {
    Json vary = Json::array();
    for (const auto& axis : grid_.axes()) {
      vary.push_back({{"key", axis.key}, {"values", axis.values}});
    }
    Json identity{{"sweep_format", kSweepFormat},
                  {"model_version", kModelVersion},
                  {"settings", base_},
                  {"vary", vary},
                  {"seed", first_seed_},
                  {"seeds", options_.seeds}};
    if (!options_.derived.empty()) identity["derive"] = options_.derived;
    trials_.describe(identity);
    return identity;
  }

  // Finds the rows that are there already, and sets them aside if new ones would not match them.
  void openTable() {
    table_.emplace(options_.out,
                   SweepFile::Layout{identity(), grid_.keyCells(), metrics_, grid_.runs(),
                                     [this](size_t run) { return rowStart(run); }});
    const std::set<std::string> changes = changesToRows();
    if (changes.empty()) return;
    const std::string news =
        fmt::format("{} was made by model {}, and these have changed since: {}", options_.out,
                    table_->model(), fmt::join(changes, "; "));
    if (table_->rows() == grid_.runs()) {
      fmt::print(stderr, "flocklab: {}. This is the summary of its old rows\n", news);
      model_of_rows_ = table_->model();
      return;
    }
    const size_t rows = table_->rows();
    fmt::print(stderr, "flocklab: {}. Its {} rows are now in {}, and the sweep starts again\n",
               news, rows, table_->setAside());
  }

  const SweepFile& table() const { return *table_; }
  uint32_t modelOfRows() const { return model_of_rows_; }

  void fillTable(const Workers& workers) {
    const size_t first = table_->rows();
    if (first == grid_.runs()) return;
    table_->goOn();
    ProgressLine progress("runs", grid_.runs() - first);
    const auto task = [&](size_t i) { return trials_.task(scenarioOf(first + i)); };
    workers.share(grid_.runs() - first, run_bytes_, task, [&](size_t i, const std::string& text) {
      const Json result = parseJson(text);
      table_->append(rowStart(first + i) + rowEnd(result));
      if (result.contains("warning"))
        warnings_.show(fmt::format("{}, seed {}: {}", placeOf((first + i) / grid_.seeds()),
                                   seedOfRun(first + i), result["warning"].get<std::string>()));
      progress.show(i + 1);
    });
  }

  SweepSummary summary() const { return {table_->readablePath(), grid_, table_->metrics()}; }

 private:
  // Why today's model would give other rows than those in the table.
  std::set<std::string> changesToRows() const {
    std::set<std::string> changes;
    if (table_->model() == kModelVersion) return changes;
    for (size_t run = 0; run < table_->rows(); run += grid_.seeds()) {
      for (std::string& change : changesSince(table_->model(), scenarioOf(run))) {
        changes.insert(std::move(change));
      }
    }
    return changes;
  }

  uint64_t seedOfRun(size_t run) const { return first_seed_ + run % grid_.seeds(); }

  Json scenarioOf(size_t run) const {
    Json scenario = grid_.scenario(base_, run / grid_.seeds());
    scenario["seed"] = seedOfRun(run);
    return scenario;
  }

  std::string placeOf(size_t setting) const {
    return options_.setup.scenario + (grid_.axes().empty() ? "" : " with " + grid_.label(setting));
  }

  std::vector<std::string> checkedMetrics(size_t setting) {
    const std::string place = placeOf(setting);
    try {
      const Json scenario = scenarioOf((setting + 1) * grid_.seeds() - 1);
      const Run run = trials_.start(scenario);
      run_bytes_ = std::max(run_bytes_, trials_.bytes(scenario));
      warnings_.show(run, place + ": ");
      return MetricMeans(metricColumns(run.world().settings()), options_.length).names();
    } catch (const InputError& error) {
      throw error.within(place);
    }
  }

  std::string rowStart(size_t run) const {
    return fmt::format("{}{},", grid_.valueCells(run / grid_.seeds()), seedOfRun(run));
  }

  std::string rowEnd(const Json& result) const {
    Json measured = result.at("values");
    const bool finished = result.at("finished");
    measured[kStoppedColumn] = finished ? 1 : 0;
    if (!finished) measured.erase("time");  // it would read as the time that the run needed
    derived_->addTo(measured);
    const std::vector<double> values = numbersOf(measured, table_->metrics());
    return fmt::format("{},{}\n", csvNumbers(values), result.at("state_hash").get<std::string>());
  }

  const SweepOptions& options_;
  Json base_;
  SweepGrid grid_;
  Trials trials_;
  uint64_t first_seed_;
  std::vector<std::string> metrics_;
  std::optional<DerivedColumns> derived_;
  uint64_t run_bytes_ = 0;  // of the largest
  Warnings warnings_;
  std::optional<SweepFile> table_;
  uint32_t model_of_rows_ = kModelVersion;
};

// Keeps the sweep, so that its summary can be printed afterwards.
Json runSweep(const SweepOptions& options, std::optional<Sweep>& kept) {
  const Workers workers(options.setup.threads,
                        [](const std::string& task) { return runTrial(task); });
  if (!workers.leads()) return {};

  options.length.checkAverage();
  if (!options.plot.empty() && options.variations.empty()) {
    throw InputError("usage", "--plot needs a key to plot against; give one with --vary");
  }
  Sweep& sweep = kept.emplace(options);
  const std::vector<std::string> shown = options.shownMetrics();
  findMetrics(shown, sweep.metrics());  // a misspelt one must leave no table behind
  sweep.openTable();
  const std::vector<size_t> plotted = findMetrics(shown, sweep.table().metrics());
  const size_t runs_found = sweep.table().rows();

  sweep.fillTable(workers);
  if (!options.summary.empty()) sweep.summary().writeCsv(options.summary);
  if (!options.plot.empty())
    writePlot(options.plot, options.setup.scenario, sweep.summary().panels(plotted));

  Json report = sweep.identity();
  report.update({{"runs", sweep.grid().runs()},
                 {"runs_resumed", runs_found},
                 {"model_version", sweep.modelOfRows()}});
  if (!options.setup.init.empty()) report["init"] = options.setup.init;
  if (!options.length.mayStopEarly()) return report;
  const size_t unfinished = sweep.summary().unfinishedRuns();
  report["runs_unfinished"] = unfinished;
  if (unfinished > 0) {
    fmt::print(stderr,
               "flocklab: {} of {} runs are unfinished: '{}' did not hold within {} steps. The "
               "summary leaves these slowest runs out, so raise --steps\n",
               unfinished, sweep.grid().runs(), excerpt(options.length.stop_when),
               options.length.steps);
  }
  return report;
}

}  // namespace

Subcommand sweepSubcommand() {
  const auto options = std::make_shared<SweepOptions>();
  const auto sweep = std::make_shared<std::optional<Sweep>>();
  return {
      "sweep",
      "Run a grid of values and seeds, on all cores or under mpirun",
      "flocklab sweep classic --steps 500 --vary weights.alignment=0:1:0.25 --seeds 5 "
      "--out sweep.csv",
      options->setup.optionsWith({
          {"--steps", "N", "Ticks in each run", &options->length.steps, true},
          Setup::stopOption(options->length.stop_when),
          options->setup.initOption(),
          {"--vary", "KEY=VALUES",
           "A key and its values, as A,B,C or FROM:TO:STEP; may be repeated", &options->variations},
          {"--seeds", "K", "Runs per setting, with consecutive seeds from the scenario's seed",
           &options->seeds},
          {"--average", "N",
           "Report each metric's mean and standard deviation over the last N ticks",
           &options->length.average},
          {"--derive", "NAME=FORMULA",
           "Add a column that is computed from the metrics; may be repeated", &options->derived},
          {"--out", "OUT.csv", "Write a row for each run; an unfinished table is continued",
           &options->out, true},
          {"--summary", "FILE.csv",
           "Write each setting's minimum, median, maximum and standard deviation",
           &options->summary},
          {"--plot", "FILE", "Plot the summary, as .png or .svg", &options->plot},
          {"--show", "METRIC", "A metric to plot; may be repeated", &options->plotted},
      }),
      [options, sweep] { return runSweep(*options, *sweep); },
      Subcommand::kOnAllRanks,
      [sweep](std::FILE* stream) {
        fmt::print(stream, "\"summary\":");
        sweep->value().summary().printJson(stream);
      },
      [options, sweep] {
        const Sweep& done = sweep->value();
        return done.summary().inBrief(findMetrics(options->shownMetrics(), done.table().metrics()));
      }};
}

}  // namespace flockd
