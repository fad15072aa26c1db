#include "engine/lab/output/report.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/json.h"

namespace flockd {

Json reportOf(Run& run) {
  Json report = run.apply({{"cmd", "metrics"}});
  const World& world = run.world();
  report["tick"] = world.tick();
  report["count"] = world.count();
  report["simd"] = simdName(world.simd());
  return report;
}

Json givenScenario(Run& run) { return run.apply({{"cmd", "get"}}).at("given"); }

void Warnings::show(const Run& run, const std::string& place) {
  constexpr int kMostShown = 10;
  for (const std::string& warning : run.warnings()) {
    if (shown_ == kMostShown) return;
    fmt::print(stderr, "flocklab: {}{}\n", place, warning);
    if (++shown_ == kMostShown) fmt::print(stderr, "flocklab: no more warnings are shown\n");
  }
}

MetricMeans::MetricMeans(std::vector<MetricColumn> columns)
    : columns_(std::move(columns)), sums_(columns_.size()), counts_(columns_.size()) {}

void MetricMeans::add(const Measurement& measurement) {
  for (size_t i = 0; i < columns_.size(); ++i) {
    const double value = columns_[i].valueIn(measurement);
    if (std::isnan(value)) continue;
    sums_[i] += value;
    ++counts_[i];
  }
}

Json MetricMeans::toJson() const {
  Json means = Json::object();
  for (size_t i = 0; i < columns_.size(); ++i) {
    means[columns_[i].name] = counts_[i] > 0 ? Json(sums_[i] / counts_[i]) : Json();
  }
  return means;
}

void checkAverage(uint64_t average, uint64_t steps) {
  if (average >= 1 && average - 1 <= steps) return;
  throw InputError("usage", fmt::format("--average is {}; it must be from 1 to the run's {} ticks",
                                        average, steps + 1));
}

std::vector<size_t> findMetrics(const std::vector<std::string>& names,
                                const std::vector<std::string>& columns) {
  std::vector<size_t> indices;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(columns, name);
    if (found == columns.end()) throw unknownName("metric", name, columns);
    indices.push_back(found - columns.begin());
  }
  return indices;
}

}  // namespace flockd
