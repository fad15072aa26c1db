// flocklab run: one run, and the files that record it.
#include <fmt/core.h>

#include "common/csv.h"
#include "common/json.h"
#include "engine/io/state_writer.h"
#include "engine/lab/cli/interruption.h"
#include "engine/lab/cli/progress.h"
#include "engine/lab/experiment/run_length.h"
#include "engine/lab/experiment/saves.h"
#include "engine/lab/experiment/setup.h"
#include "engine/lab/output/heat_map.h"
#include "engine/lab/output/plot.h"
#include "engine/lab/output/report.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

struct RunOptions {
  Setup setup;
  uint64_t steps = 0, every = 1;
  std::optional<uint64_t> average;
  std::string out, trajectory, metrics, plot, heatmap, save, load, stop_when;
  std::vector<std::string> plotted;
  double heatmap_window = 10;

  RunLength length() const { return {steps, average.value_or(1), stop_when}; }
};

// A panel for each plotted metric, with a curve for the world and one for each species.
class SeriesPlot {
 public:
  SeriesPlot(std::vector<std::string> names, const std::vector<MetricColumn>& columns) {
    if (names.empty()) {
      names = {"polarization",   "milling",  "mean_speed",
               "mean_neighbors", "clusters", "mean_nearest_distance"};
    }
    for (const size_t index : findMetrics(names, namesOf(columns))) {
      const MetricColumn& asked = columns[index];
      Panel& panel = panels_.emplace_back(Panel{asked.name, "tick", std::string(asked.spec->unit)});
      for (const MetricColumn& column : columns) {
        if (column.spec != asked.spec || column.axis != asked.axis) continue;
        if (asked.isOfPlace() && column.name != asked.name) continue;
        if (asked.species && column.species != asked.species) continue;
        panel.curves.push_back({column.species.value_or("all")});
        sources_.push_back(column);
      }
      if (panel.curves.size() == 1) panel.curves[0].name.clear();
    }
  }

  size_t size() const { return panels_.front().curves.front().x.size(); }

  void dropEverySecondPoint() {
    for (Panel& panel : panels_) {
      for (Curve& curve : panel.curves) {
        for (std::vector<double>* values : {&curve.x, &curve.y}) {
          for (size_t i = 0; 2 * i < values->size(); ++i) (*values)[i] = (*values)[2 * i];
          values->resize((values->size() + 1) / 2);
        }
      }
    }
  }

  void add(uint64_t tick, const Measurement& measurement) {
    auto source = sources_.begin();
    for (Panel& panel : panels_) {
      for (Curve& curve : panel.curves) {
        curve.x.push_back(static_cast<double>(tick));
        curve.y.push_back((source++)->valueIn(measurement));
      }
    }
  }

  const std::vector<Panel>& panels() const { return panels_; }

 private:
  std::vector<Panel> panels_;
  std::vector<MetricColumn> sources_;  // one for each curve, in order
};

class RunRecorder {
 public:
  RunRecorder(const RunOptions& options, Run& run)
      : options_(options),
        run_(run),
        columns_(metricColumns(run.world().settings())),
        means_(columns_, options.length()),
        series_(options.plotted, columns_) {
    using Content = StateWriter::Content;
    if (!options.heatmap.empty())
      heat_map_.emplace(options.heatmap, options.heatmap_window, run.world());
    if (!options.out.empty()) out_.emplace(options.out, Content::kOneState);
    if (!options.trajectory.empty()) trajectory_.emplace(options.trajectory, Content::kTrajectory);
    if (!options.metrics.empty()) {
      metrics_.emplace(options.metrics).write("tick," + csvLine(namesOf(columns_)));
    }
  }

  void record(uint64_t steps_done, bool has_stopped) {
    const bool due = steps_done % options_.every == 0 || has_stopped;
    if (heat_map_) heat_map_->add(run_.world());
    if (due && trajectory_) trajectory_->write(run_.world());
    keepMonitorEvents();
    warnings_.show(run_);

    const bool tabled = due && metrics_;
    const bool plotted = !options_.plot.empty() && steps_done % plot_every_ == 0;
    const bool averaged = options_.average && means_.needs(steps_done, has_stopped);
    if (!tabled && !plotted && !averaged) return;
    const Measurement measurement = run_.world().measure();
    if (averaged) means_.add(measurement);
    if (plotted) series_.add(run_.world().tick(), measurement);
    if (plotted && series_.size() > 2 * kMostPlotPoints) {
      series_.dropEverySecondPoint();
      plot_every_ *= 2;
    }
    if (tabled) {
      metrics_->write(
          fmt::format("{},{}\n", run_.world().tick(), csvNumbers(valuesOf(columns_, measurement))));
    }
  }

  Json finish() {
    if (!options_.save.empty()) writeSave(options_.save, run_);
    if (out_) {
      out_->write(run_.world());
      out_->commit();
    }
    if (trajectory_) trajectory_->commit();
    if (metrics_) metrics_->commit();
    if (!options_.plot.empty()) writePlot(options_.plot, options_.setup.scenario, series_.panels());

    Json report = reportOf(run_);
    if (heat_map_) report["heatmap"] = heat_map_->finish(run_.world(), options_.setup.scenario);
    if (options_.average) report["average"] = means_.toJson();
    if (event_count_ > 0) report.update({{"events", events_}, {"event_count", event_count_}});
    return report;
  }

 private:
  static constexpr size_t kMostEventsShown = 1000;

  void keepMonitorEvents() {
    for (const Json& event : run_.ownEvents()) {
      if (!event.contains("monitor")) continue;
      if (++event_count_ <= kMostEventsShown) events_.push_back(event);
    }
  }

  const RunOptions& options_;
  Run& run_;
  std::vector<MetricColumn> columns_;
  MetricMeans means_;
  SeriesPlot series_;
  // A run that may stop early starts with every tick, and is thinned out as it goes.
  uint64_t plot_every_ =
      std::max(options_.every, options_.stop_when.empty() ? options_.steps / kMostPlotPoints : 1);
  std::optional<StateWriter> out_, trajectory_;
  std::optional<AtomicFile> metrics_;
  std::optional<HeatMap> heat_map_;
  Json events_ = Json::array();
  size_t event_count_ = 0;
  Warnings warnings_;
};

// The run, and the scenario that its report gives.
std::pair<Run, Json> startRun(const RunOptions& options) {
  using enum LabOutput::Kind;
  const std::vector<LabOutput> outputs = {
      {options.out, kLastState}, {options.trajectory, kTrajectory},   {options.metrics, kTable},
      {options.plot, kPlot},     HeatMap::outputFor(options.heatmap), {options.save, kSave}};
  const Setup& setup = options.setup;
  if (!options.load.empty()) {
    Run run = loadSave(options.load, setup, outputs);
    Json given = givenScenario(run);
    return {std::move(run), std::move(given)};
  }
  if (setup.scenario.empty()) throw InputError("usage", "name a scenario, or a save with --load");
  Json scenario = setup.load(outputs);
  return {setup.start(scenario, options.out), scenario};
}

Json runScenario(const RunOptions& options) {
  if (options.every == 0) throw InputError("usage", "--every must be 1 or more");
  options.length().checkAverage();
  const Setup& setup = options.setup;
  auto [run, scenario] = startRun(options);
  const std::atomic<bool>& interrupted = interruption();
  StopCondition stop(options.length(), run.world().settings());
  RunRecorder recorder(options, run);
  bool has_stopped = stop.holdsIn(run.world());
  recorder.record(0, has_stopped);
  uint64_t done = 0;
  for (ProgressLine progress("steps", options.steps); done < options.steps && !has_stopped;
       progress.show(done)) {
    if (!unlessAbandoned(&interrupted, [&stepped = run] { stepped.step(); })) break;
    has_stopped = stop.holdsIn(run.world());
    recorder.record(++done, has_stopped);
  }
  Json report = recorder.finish();
  setup.describe(std::move(scenario), report);
  if (!options.load.empty()) report["load"] = options.load;
  if (done < options.steps && !has_stopped) report["interrupted"] = true;
  if (options.stop_when.empty()) return report;
  report.update({{"stop_when", options.stop_when}, {"stopped", has_stopped}});
  if (!has_stopped) {
    fmt::print(stderr, "flocklab: the run is unfinished: '{}' did not hold within {} steps\n",
               excerpt(options.stop_when), done);
  }
  return report;
}

}  // namespace

Subcommand runSubcommand() {
  const auto options = std::make_shared<RunOptions>();
  Setup& setup = options->setup;
  std::vector<Option> all = setup.optionsWith({
      {"--steps", "N", "The number of ticks to run", &options->steps, true},
      Setup::stopOption(options->stop_when),
      setup.initOption(),
      {"--start-tick", "TICK", "The tick that --init was saved at", &setup.start_tick},
      {"--load", "FILE", "Continue from a save, which includes its scenario", &options->load},
      {"--save", "FILE", "Save the complete final state, in the daemon's format", &options->save},
      {"--out", "OUT.csv", "Write the agents at the last tick", &options->out},
      {"--trajectory", "FILE", "Write the states, as .csv or .xyz, or as a series of .vtp or .ply",
       &options->trajectory},
      {"--metrics", "FILE.csv", "Write the metrics over time", &options->metrics},
      {"--every", "K", "Write the trajectory and the metrics every K ticks", &options->every},
      {"--average", "N",
       "Also report each metric's mean and standard deviation over the last N ticks",
       &options->average},
      {"--plot", "FILE", "Plot the metrics over time, as .png or .svg", &options->plot},
      {"--show", "METRIC", "A metric to plot; may be repeated", &options->plotted},
      {"--heatmap", "FILE", "Write a heat map of the highest densities, as .png, .svg or .csv",
       &options->heatmap},
      {"--heatmap-window", "TIME", "The time over which the heat map averages the density",
       &options->heatmap_window},
      setup.simdOption(),
      setup.deviceOption(),
  });
  all.front().required = false;
  return {"run", "Run a scenario and measure it",
          "flocklab run classic --steps 1000 --set weights.cohesion=0.5 --plot run.png", all,
          [options] { return options->setup.onThreads([&] { return runScenario(*options); }); }};
}

}  // namespace flockd
