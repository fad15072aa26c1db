#include "engine/lab/tracks/distributions.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "common/exact_math.h"
#include "common/json.h"
#include "engine/lab/output/statistics.h"
#include "engine/sim/measure/tracked_world.h"

namespace flockd {
namespace {

constexpr size_t kQuantiles = 100, kHistogramBins = 24;

// How much a distribution's shape counts, beside its average. Simple laws miss the shapes of real
// ones, and must not give up the averages for them.
constexpr double kShapeWeight = 0.2;

struct Compared {
  std::string_view metric, title;
  double weight;
  double floor = 0;  // an error counts against at least this, so that noise about 0 is none

  // Where the tracks swing by more than this share of their average, that is luck, and weighs less.
  double steady_within = INFINITY;
};

// The less a short recording says about a metric, the less it weighs.
constexpr std::array<Compared, 9> kCompared{{{"mean_speed", "speed", 1},
                                             {"mean_nearest_distance", "nearest distance", 1},
                                             {"turn_rate", "turn rate", 0.5},
                                             {"polarization", "polarization", 1.5, 0.1, 0.1},
                                             {"milling", "milling", 0.2, 0.1},
                                             {"correlation_length", "correlation length", 0.2},
                                             {".flow", "", 1},
                                             {".density", "", 0.5},
                                             {".speed", "", 0.5}}};

// Null for a metric that is not compared.
const Compared* comparedAs(std::string_view name) {
  const auto* found = std::ranges::find_if(kCompared, [&](const Compared& one) {
    return one.title.empty() ? name.starts_with("gauges.") && name.ends_with(one.metric)
                             : name == one.metric;
  });
  return found == kCompared.end() ? nullptr : found;
}

std::vector<double> quantilesOf(auto values) {
  std::ranges::sort(values);
  std::vector<double> quantiles(kQuantiles);
  for (size_t i = 0; i < kQuantiles; ++i)
    quantiles[i] = values[(2 * i + 1) * values.size() / (2 * kQuantiles)];
  return quantiles;
}

// Wasserstein's distance, once each is scaled to a mean of about 1.
double shapeError(const MetricDistribution& one, const MetricDistribution& other, double floor) {
  const auto scale_of = [&](const MetricDistribution& of) {
    const double mean = meanOf(of.quantiles) + floor;
    return mean > 0 ? 1 / mean : 0;
  };
  const double scale = scale_of(one), other_scale = scale_of(other);
  double sum = 0;
  for (size_t i = 0; i < kQuantiles; ++i)
    sum +=
        std::abs((one.quantiles[i] + floor) * scale - (other.quantiles[i] + floor) * other_scale);
  return sum / kQuantiles;
}

double weightOf(const Compared& compared, const MetricDistribution& tracks) {
  double squares = 0;
  for (const double value : tracks.quantiles)
    squares += (value - tracks.average) * (value - tracks.average);
  const double swing = std::sqrt(squares / kQuantiles) / (tracks.average + compared.floor);
  return compared.weight * (swing > compared.steady_within ? compared.steady_within / swing : 1);
}

double shareBelow(const std::vector<double>& quantiles, double value) {
  const auto above = std::ranges::upper_bound(quantiles, value);
  if (above == quantiles.begin() || above == quantiles.end()) return above == quantiles.end();
  const double part = (value - above[-1]) / (*above - above[-1]);
  return (static_cast<double>(above - quantiles.begin()) - 1 + part) / (kQuantiles - 1);
}

Curve histogram(const std::string& name, const MetricDistribution& distribution, double end) {
  Curve curve{name};
  const double width = end / kHistogramBins;
  double before = 0;
  for (size_t bin = 1; bin <= kHistogramBins; ++bin) {
    const double share = shareBelow(distribution.quantiles, static_cast<double>(bin) * width);
    curve.x.push_back((static_cast<double>(bin) - 0.5) * width);
    curve.y.push_back(share - std::exchange(before, share));
  }
  return curve;
}

}  // namespace

Distributions distributionsOf(const Tracks& tracks, const Settings& settings) {
  std::vector<MetricColumn> columns = metricColumns(settings);
  std::erase_if(columns, [](const MetricColumn& one) { return comparedAs(one.name) == nullptr; });
  std::map<std::string, std::vector<double>> of_frames;
  std::map<std::string, std::vector<float>> of_agents;
  const auto append = [&](const char* name, const std::vector<float>& values) {
    of_agents[name].insert(of_agents[name].end(), values.begin(), values.end());
  };
  for (TrackedWorld world(settings, tracks); world.next();) {
    const std::vector<float> turn_rates = world.turnRates();
    if (turn_rates.empty()) continue;  // only the start of a turn
    const Measurement measurement = world.measure({.each_species = false, .each_agent = true});
    for (const MetricColumn& column : columns) {
      const double value = column.valueIn(measurement);
      if (!std::isnan(value)) of_frames[column.name].push_back(value);
    }
    append("mean_speed", world.speeds());
    append("mean_nearest_distance", measurement.world.nearest_distances);
    append("turn_rate", turn_rates);
  }
  Distributions distributions;
  for (const auto& [name, values] : of_frames) {
    // A flow is that of all crossings so far, so only the last counts.
    distributions[name] = {
        name.ends_with(".flow") ? values.back() : meanOf(values),
        of_agents[name].empty() ? quantilesOf(values) : quantilesOf(std::move(of_agents[name]))};
  }
  return distributions;
}

Distributions pooled(std::span<const Distributions> runs) {
  std::map<std::string, std::vector<double>> averages, values;
  for (const Distributions& run : runs) {
    for (const auto& [name, one] : run) {
      averages[name].push_back(one.average);
      values[name].insert(values[name].end(), one.quantiles.begin(), one.quantiles.end());
    }
  }
  Distributions all;
  for (const auto& [name, each] : averages) all[name] = {meanOf(each), quantilesOf(values[name])};
  return all;
}

// A geometric mean, so that a metric which can be met closely is not given up for one that depends
// on luck.
double mismatch(const Distributions& model, const Distributions& tracks) {
  constexpr double kLargestError = 2, kSmallError = 0.1;
  double errors = 0, weights = 0;
  for (const auto& [name, wanted] : tracks) {
    const Compared& compared = *comparedAs(name);
    double error = kLargestError, shape = 0;
    if (const auto found = model.find(name); found != model.end()) {
      const double middle = std::midpoint(found->second.average, wanted.average) + compared.floor;
      error = middle > 0 ? (found->second.average - wanted.average) / middle : 0;
      shape = shapeError(found->second, wanted, compared.floor);
    }
    const double weight = weightOf(compared, wanted);
    errors += weight * exact::log(1 + (std::abs(error) + kShapeWeight * shape) / kSmallError);
    weights += weight;
  }
  return kSmallError * std::max(exact::exp(errors / weights) - 1, 0.0);
}

std::vector<Panel> distributionPanels(const Distributions& model, const Distributions& tracks) {
  constexpr size_t kLastShown = kQuantiles * 95 / 100;  // a long tail would squeeze the rest
  std::vector<Panel> panels;
  for (const Compared& compared : kCompared) {
    for (const auto& [name, wanted] : tracks) {
      if (comparedAs(name) != &compared) continue;
      const MetricDistribution& made = model.contains(name) ? model.at(name) : wanted;
      const double most = std::max(wanted.quantiles[kLastShown], made.quantiles[kLastShown]);
      const double end = compared.floor > 0 || most == 0 ? 1 : 1.15 * most;
      Panel& panel = panels.emplace_back(
          Panel{compared.title.empty() ? name : std::string(compared.title), "", "share"});
      panel.curves.push_back(histogram("tracks", wanted, end));
      if (model.contains(name)) panel.curves.push_back(histogram("model", made, end));
    }
  }
  return panels;
}

void to_json(Json& json, const MetricDistribution& distribution) {
  json = {distribution.average, distribution.quantiles};
}

void from_json(const Json& json, MetricDistribution& distribution) {
  distribution = {json.at(0), json.at(1)};
}

}  // namespace flockd
