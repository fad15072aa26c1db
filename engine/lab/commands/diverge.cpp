// flocklab diverge: how fast two runs part after a small nudge.
#include <fmt/format.h>

#include <numeric>

#include "common/csv.h"
#include "common/exact_math.h"
#include "common/files.h"
#include "common/json.h"
#include "engine/lab/cli/progress.h"
#include "engine/lab/experiment/setup.h"
#include "engine/lab/experiment/twins.h"
#include "engine/lab/output/plot.h"
#include "engine/lab/output/report.h"

namespace flockd {
namespace {

constexpr std::array kTwinNames = {"plain", "nudged"};

struct DivergeOptions {
  Setup setup;
  Nudge nudge = {.size = 0.1};
  uint64_t steps = 0;
  std::optional<uint64_t> every;
  std::string out, plot;
};

// The slope of a least-squares line through log(distance) against time, for as long as the twins
// are close. After that the distance only levels off at the size of the flock.
class GrowthFit {
 public:
  explicit GrowthFit(double close) : close_(close) {}

  void add(double time, double distance) {
    if (parted_ || !(distance > 0)) return;
    parted_ = distance > close_;
    const double y = exact::log(distance), from_mean = time - mean_time_;
    ++count_;
    mean_time_ += from_mean / count_;
    mean_y_ += (y - mean_y_) / count_;
    covariance_ += from_mean * (y - mean_y_);
    variance_ += from_mean * (time - mean_time_);
  }

  double rate() const { return count_ > 1 ? covariance_ / variance_ : NAN; }

 private:
  double close_;
  bool parted_ = false;
  double count_ = 0, mean_time_ = 0, mean_y_ = 0, covariance_ = 0, variance_ = 0;
};

struct TwinHistory {
  Metrics latest;
  std::optional<uint64_t> first_split;  // the first tick with more clusters than the one before
  std::vector<double> clusters, largest_cluster;
  std::array<std::vector<double>, 3> centroid;
};

class Divergence {
 public:
  explicit Divergence(std::array<Run, 2>& runs)
      : runs_(runs),
        dimensions_(runs[0].world().space().dimensions()),
        growth_(runs[0].world().settings().species.front().perception_radius) {}

  // Call for every tick. The series keep only those that are `sampled`.
  void observe(bool sampled) {
    const World& world = runs_[0].world();
    const auto tick = static_cast<double>(world.tick());
    const TwinDistance distance = distanceBetween(runs_);
    growth_.add(tick * world.settings().dt, distance.mean);
    for (size_t twin = 0; twin < 2; ++twin) observeTwin(runs_[twin], twins_[twin], sampled);
    if (!sampled) return;
    ticks_.push_back(tick);
    mean_distance_.push_back(distance.mean);
    max_distance_.push_back(distance.max);
  }

  Json toJson() {
    return {{"tick", runs_[0].world().tick()},
            {"ticks", std::vector<uint64_t>(ticks_.begin(), ticks_.end())},
            {"distance", mean_distance_},
            {"max_distance", max_distance_},
            {"final_distance", mean_distance_.back()},
            {"growth_rate", growth_.rate()},
            {"twins", {twinJson(0), twinJson(1)}}};
  }

  std::string toCsv() const {
    std::vector<std::string> names = {"tick", "distance", "max_distance"};
    std::vector<const std::vector<double>*> columns = {&ticks_, &mean_distance_, &max_distance_};
    for (size_t twin = 0; twin < 2; ++twin) {
      const auto add = [&](const std::string& name, const std::vector<double>& column) {
        names.push_back(fmt::format("{}_{}", kTwinNames[twin], name));
        columns.push_back(&column);
      };
      add("clusters", twins_[twin].clusters);
      add("largest_cluster", twins_[twin].largest_cluster);
      for (int axis = 0; axis < dimensions_; ++axis) {
        add(fmt::format("centroid_{}", "xyz"[axis]), twins_[twin].centroid[axis]);
      }
    }
    std::string text = csvLine(names);
    for (size_t row = 0; row < ticks_.size(); ++row) {
      std::vector<double> values;
      for (const auto* column : columns) values.push_back((*column)[row]);
      text += csvNumbers(values) + "\n";
    }
    return text;
  }

  std::vector<Panel> panels() const {
    std::vector<Panel> panels = {
        {"distance between twins",
         "tick",
         "length",
         {{"mean", ticks_, mean_distance_}, {"largest", ticks_, max_distance_}},
         /*log_y=*/std::ranges::any_of(max_distance_, [](double d) { return d > 0; })},
        {"path of the centroid", "x", "y"},
        {"clusters", "tick", "groups"},
        {"largest_cluster", "tick", "agents"}};
    for (size_t twin = 0; twin < 2; ++twin) {
      panels[1].curves.push_back(centroidCurve(twin));
      panels[2].curves.push_back({kTwinNames[twin], ticks_, twins_[twin].clusters});
      panels[3].curves.push_back({kTwinNames[twin], ticks_, twins_[twin].largest_cluster});
    }
    return panels;
  }

 private:
  void observeTwin(Run& run, TwinHistory& history, bool sampled) const {
    if (!sampled && history.first_split) return;
    const double clusters_before = history.latest.clusters;
    Passes passes = kNoPasses;
    passes.neighbors = true;
    passes.motion = sampled;
    history.latest = run.world().measure(passes).world;
    if (!history.first_split && !ticks_.empty() && history.latest.clusters > clusters_before) {
      history.first_split = run.world().tick();
    }
    if (!sampled) return;
    history.clusters.push_back(history.latest.clusters);
    history.largest_cluster.push_back(history.latest.largest_cluster);
    for (int axis = 0; axis < dimensions_; ++axis) {
      history.centroid[axis].push_back(history.latest.centroid[axis]);
    }
  }

  Json twinJson(size_t twin) {
    const TwinHistory& history = twins_[twin];
    Json result = runs_[twin].apply({{"cmd", "metrics"}});
    result.erase("species");
    result.erase("histograms");
    result["name"] = kTwinNames[twin];
    result["first_split"] = history.first_split ? Json(*history.first_split) : Json();
    std::vector<uint32_t> sizes;
    for (const auto& [size, times] : history.latest.cluster_sizes) {
      sizes.insert(sizes.end(), times, size);
    }
    result["cluster_sizes"] = std::vector(sizes.rbegin(), sizes.rend());
    for (size_t row = 0; row < ticks_.size(); ++row) {
      for (int axis = 0; axis < dimensions_; ++axis) {
        result["centroid_path"][row][axis] = history.centroid[axis][row];
      }
    }
    return result;
  }

  // Has a gap where the path crosses the edge of a wrapping world.
  Curve centroidCurve(size_t twin) const {
    const auto& [x, y, z] = twins_[twin].centroid;
    const Vec3 half = runs_[twin].world().space().size() / 2;
    Curve curve{kTwinNames[twin]};
    for (size_t i = 0; i < x.size(); ++i) {
      if (i > 0 && (std::abs(x[i] - x[i - 1]) > half.x || std::abs(y[i] - y[i - 1]) > half.y)) {
        curve.x.push_back(x[i]);
        curve.y.push_back(NAN);
      }
      curve.x.push_back(x[i]);
      curve.y.push_back(y[i]);
    }
    return curve;
  }

  std::array<Run, 2>& runs_;
  int dimensions_;
  GrowthFit growth_;
  std::vector<double> ticks_, mean_distance_, max_distance_;
  std::array<TwinHistory, 2> twins_;
};

Json diverge(const DivergeOptions& options) {
  constexpr uint64_t kUsualSamples = 100;
  const uint64_t every =
      options.every.value_or(std::max<uint64_t>(1, options.steps / kUsualSamples));
  if (every == 0) throw InputError("usage", "--every must be 1 or more");
  Json scenario = options.setup.load(
      {{options.out, LabOutput::Kind::kTable}, {options.plot, LabOutput::Kind::kPlot}});
  Warnings warnings;
  Twins twins = [&] {
    const Run original = options.setup.start(scenario);
    warnings.show(original);
    return makeTwins(original, options.nudge);
  }();
  Divergence divergence(twins.runs);
  ProgressLine progress("steps", options.steps);
  divergence.observe(true);
  for (uint64_t done = 1; done <= options.steps; progress.show(done++)) {
    for (Run& run : twins.runs) run.step();
    warnings.show(twins.runs[0]);
    divergence.observe(done % every == 0 || done == options.steps);
  }

  if (!options.out.empty()) writeFile(options.out, divergence.toCsv());
  if (!options.plot.empty()) {
    const auto title = fmt::format("{}, nudged by {}", options.setup.scenario, twins.nudge.size);
    writePlot(options.plot, title, divergence.panels());
  }
  Json report = divergence.toJson();
  options.setup.describe(std::move(scenario), report);
  report.update({{"nudge", twins.nudge.size},
                 {"nudge_asked", options.nudge.size},
                 {"nudged", options.nudge.of_velocity ? "velocity" : "position"},
                 {"agent_id", twins.nudge.agent_id.value_or(0)}});
  return report;
}

}  // namespace

Subcommand divergeSubcommand() {
  const auto options = std::make_shared<DivergeOptions>();
  Nudge& nudge = options->nudge;
  return {"diverge", "Compare two runs that differ by a small nudge to one agent",
          "flocklab diverge classic --steps 1000 --nudge 0.1 --plot twins.png",
          options->setup.optionsWith({
              {"--steps", "N", "The number of ticks to run", &options->steps, true},
              {"--nudge", "SIZE", "The size of the nudge; it is raised if rounding would erase it",
               &nudge.size},
              {"--velocity", "", "Nudge the velocity, not the position", &nudge.of_velocity},
              {"--agent", "ID", "The agent to nudge; the first by default", &nudge.agent_id},
              options->setup.initOption(),
              {"--every", "K", "Ticks between samples; by default there are 100 samples",
               &options->every},
              {"--out", "OUT.csv", "Write the samples", &options->out},
              {"--plot", "FILE", "Plot the samples, as .png or .svg", &options->plot},
          }),
          [options] { return options->setup.onThreads([&] { return diverge(*options); }); }};
}

}  // namespace flockd
