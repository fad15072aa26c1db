#include "engine/control/measuring.h"

#include "common/json.h"
#include "engine/sim/measure/gauges.h"

namespace flockd {
namespace {

Json numberValue(const MetricSpec& spec, double value) {
  if (std::isnan(value)) return {};
  return spec.whole ? Json(static_cast<uint64_t>(value)) : Json(value);
}

Json metricValue(const MetricSpec& spec, const Metrics& metrics, int dimensions) {
  if (spec.value == nullptr) {
    Json point;
    for (int axis = 0; axis < dimensions && metrics.count > 0; ++axis) {
      point.push_back(metrics.centroid[axis]);
    }
    return point;
  }
  return numberValue(spec, metrics.*spec.value);
}

Json metricValues(const Metrics& metrics, int dimensions) {
  Json values;
  for (const MetricSpec& spec : metricSpecs()) {
    values[std::string(spec.name)] = metricValue(spec, metrics, dimensions);
  }
  return values;
}

Json histogramsOf(const Metrics& metrics) {
  Json histograms;
  histograms["cluster_size"] = metrics.cluster_sizes;
  histograms["neighbor_count"] = metrics.neighbor_counts;
  return histograms;
}

}  // namespace

std::vector<Field> metricsArguments() {
  return {{"species", Field::Type::kBoolean,
           "If false, the reply leaves out the metrics of each species."}};
}

Json metricsReply(const World& world, const Json& command) {
  const Measurement measurement = world.measure({.each_species = command.value("species", true)});
  const int dimensions = world.space().dimensions();
  Json reply;
  reply["metrics"] = metricValues(measurement.world, dimensions);
  std::vector<MetricColumn> places;
  appendPlaceColumns(world.settings(), places);
  for (const MetricColumn& place : places)
    reply["metrics"][place.name] = numberValue(*place.spec, place.valueIn(measurement));
  reply["histograms"] = histogramsOf(measurement.world);
  for (const auto& [name, metrics] : measurement.species) {
    reply["species"][name] = metricValues(metrics, dimensions);
    if (measurement.species.size() > 1)
      reply["histograms"]["species"][name] = histogramsOf(metrics);
  }
  return reply;
}

Json describeMetrics(std::span<const MetricSpec> specs) {
  Json described = Json::array();
  for (const MetricSpec& spec : specs) {
    described.push_back({{"name", spec.name}, {"unit", spec.unit}, {"meaning", spec.meaning}});
  }
  return described;
}

}  // namespace flockd
