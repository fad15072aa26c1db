#include "engine/sim/measure/metrics.h"

#include <algorithm>

#include "engine/sim/measure/gauges.h"

namespace flockd {

std::span<const MetricSpec> metricSpecs() {
  static constexpr MetricSpec kSpecs[] = {
      {"count", "agents", "The number of agents.", &Metrics::count, nullptr, true},
      {"polarization", "",
       "The length of the mean unit velocity: 1 when all agents move the same way.",
       &Metrics::polarization, &Passes::motion},
      {"milling", "",
       "The length of the mean cross product of unit radius and unit velocity: 1 when all agents "
       "circle the centroid.",
       &Metrics::milling, &Passes::motion},
      {"centroid", "length", "The mean position; on a wrapping axis, the circular mean.", nullptr,
       &Passes::motion},
      {"mean_speed", "length/time", "The mean speed.", &Metrics::mean_speed, &Passes::motion},
      {"speed_variance", "(length/time)^2", "The variance of the speeds.", &Metrics::speed_variance,
       &Passes::motion},
      {"mean_neighbors", "agents",
       "The mean number of other agents within an agent's perception_radius, in any direction.",
       &Metrics::mean_neighbors, &Passes::neighbors},
      {"mean_nearest_distance", "length",
       "The mean distance from an agent to its nearest neighbour, however far that is.",
       &Metrics::mean_nearest_distance, &Passes::neighbors},
      {"min_distance", "length", "The distance between the two closest agents.",
       &Metrics::min_distance, &Passes::neighbors},
      {"clusters", "groups",
       "The number of connected groups. Two agents are linked if either is within the other's "
       "perception_radius. A lone agent is a group.",
       &Metrics::clusters, &Passes::neighbors, true},
      {"largest_cluster", "agents", "The size of the largest group.", &Metrics::largest_cluster,
       &Passes::neighbors, true},
      {"peak_density", "agents/area",
       "The highest number of agents in any agent's circle of perception, divided by its area (in "
       "3-D, its volume).",
       &Metrics::peak_density, &Passes::neighbors},
      {"caught", "agents", "Prey caught so far.", &Metrics::caught, nullptr, true},
      {"arrived", "agents", "Agents that have reached their goal so far.", &Metrics::arrived,
       nullptr, true},
      {"safety_corrections", "moves", "Moves that the safety layer has changed so far.",
       &Metrics::safety_corrections, nullptr, true},
      {"safety_overloads", "moves",
       "Safety corrections that needed more than sensing.max_acceleration.",
       &Metrics::safety_overloads, nullptr, true},
      {"time", "time", "The simulated time: the sum of dt over all ticks.", &Metrics::time,
       nullptr},
      {"stuck", "agents",
       "Agents that have stopped getting nearer to their goal, and are in no queue that moves.",
       &Metrics::stuck, nullptr, true},
      {"turn_rate", "degrees/time",
       "The median turning angle in the last tick, divided by dt. It uses at most 2,000 agents, "
       "chosen by id.",
       &Metrics::turn_rate, &Passes::turns},
      {"correlation_length", "length",
       "The distance at which the correlation of velocity fluctuations first reaches zero. It uses "
       "at most 2,000 agents.",
       &Metrics::correlation_length, &Passes::correlation},
  };
  return kSpecs;
}

double MetricColumn::valueIn(const Measurement& measurement) const {
  if (isOfPlace()) return measurement.places.contains(name) ? measurement.places.at(name) : NAN;
  if (species && !measurement.species.contains(*species)) return NAN;
  const Metrics& metrics = species ? measurement.species.at(*species) : measurement.world;
  return spec->value != nullptr ? metrics.*spec->value : metrics.centroid[axis];
}

std::vector<MetricColumn> metricColumns(const Settings& settings, bool of_a_lone_species) {
  std::vector<MetricColumn> columns;
  const auto add = [&](const std::optional<std::string>& species) {
    for (const MetricSpec& spec : metricSpecs()) {
      if (species && spec.value == &Metrics::time) continue;
      const std::string name = (species ? "species." + *species + "." : "").append(spec.name);
      if (spec.value != nullptr) {
        columns.push_back({name, &spec, 0, species});
        continue;
      }
      for (int axis = 0; axis < settings.space().dimensions(); ++axis) {
        columns.push_back({name + '_' + "xyz"[axis], &spec, axis, species});
      }
    }
  };
  add(std::nullopt);
  appendPlaceColumns(settings, columns);
  if (of_a_lone_species || settings.species.size() > 1) {
    for (const Species& species : settings.species) add(species.name);
  }
  return columns;
}

std::vector<std::string> namesOf(const std::vector<MetricColumn>& columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &MetricColumn::name);
  return names;
}

std::vector<double> valuesOf(const std::vector<MetricColumn>& columns,
                             const Measurement& measurement) {
  std::vector<double> values(columns.size());
  std::ranges::transform(columns, values.begin(),
                         [&](const MetricColumn& column) { return column.valueIn(measurement); });
  return values;
}

}  // namespace flockd
