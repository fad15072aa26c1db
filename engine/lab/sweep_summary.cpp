#include "engine/lab/sweep_summary.h"

#include <algorithm>
#include <cmath>

#include "common/csv.h"

namespace flockd {
namespace {

std::vector<std::string> valueNames(const SweepGrid::Axis& axis) {
  std::vector<std::string> names(axis.values.size());
  std::ranges::transform(axis.values, names.begin(), valueText);
  return names;
}

}  // namespace

SweepSummary::SweepSummary(const std::string& table_path, const SweepGrid& grid,
                           std::vector<std::string> metrics)
    : grid_(grid), metrics_(std::move(metrics)), spreads_(grid.settings()) {
  CsvReader table(table_path, {"seed", "state_hash"});
  const size_t first_metric = table.column("seed") + 1;
  for (std::vector<Spread>& setting : spreads_) {
    std::vector<std::vector<double>> samples(metrics_.size());
    for (size_t seed = 0; seed < grid.seeds() && table.next(); ++seed) {
      for (size_t metric = 0; metric < metrics_.size(); ++metric) {
        const size_t column = first_metric + metric;
        if (!table.text(column).empty()) samples[metric].push_back(table.number(column));
      }
    }
    std::ranges::transform(samples, std::back_inserter(setting), spreadOf);
  }
}

std::vector<uint8_t> SweepSummary::toJsonText() const {
  std::vector<uint8_t> text;
  for (size_t setting = 0; setting < spreads_.size(); ++setting) {
    Json entry = {{"setting", Json::object()}};
    for (size_t axis = 0; axis < grid_.axes().size(); ++axis) {
      entry["setting"][grid_.axes()[axis].key] = grid_.value(setting, axis);
    }
    for (size_t metric = 0; metric < metrics_.size(); ++metric) {
      entry["metrics"][metrics_[metric]] = toJson(spreads_[setting][metric]);
    }
    const std::string piece = (setting == 0 ? "[" : ",") + toText(entry);
    text.insert(text.end(), piece.begin(), piece.end());
  }
  text.push_back(']');
  return text;
}

std::string SweepSummary::toCsv() const {
  std::string text = grid_.keyCells() + "metric,min,median,max,std\n";
  for (size_t setting = 0; setting < spreads_.size(); ++setting) {
    for (size_t metric = 0; metric < metrics_.size(); ++metric) {
      const Spread& spread = spreads_[setting][metric];
      text += grid_.valueCells(setting) + csvText(metrics_[metric]) + "," +
              csvNumbers({spread.min, spread.median, spread.max, spread.deviation}) + "\n";
    }
  }
  return text;
}

std::vector<Panel> SweepSummary::panels(const std::vector<size_t>& metrics) const {
  std::vector<Panel> panels;
  if (grid_.axes().size() == 2) {
    for (const size_t metric : metrics) panels.push_back(heatMap(metric));
  }
  for (const size_t metric : metrics) panels.push_back(curves(metric));
  return panels;
}

Panel SweepSummary::curves(size_t metric) const {
  const SweepGrid::Axis& across = grid_.axes().front();
  const bool numeric = std::ranges::all_of(across.values, &Json::is_number) &&
                       std::is_sorted(across.values.begin(), across.values.end());
  Panel panel{metrics_[metric], across.key, "median and range"};
  if (!numeric) panel.x_names = valueNames(across);
  const size_t others = grid_.settings() / across.values.size();
  for (size_t other = 0; other < others; ++other) {
    Curve& curve = panel.curves.emplace_back(Curve{grid_.label(other, 1)});
    for (size_t i = 0; i < across.values.size(); ++i) {
      const Spread& spread = spreads_[i * others + other][metric];
      curve.x.push_back(numeric ? across.values[i].get<double>() : static_cast<double>(i));
      curve.y.push_back(spread.median);
      curve.low.push_back(spread.min);
      curve.high.push_back(spread.max);
    }
  }
  return panel;
}

Panel SweepSummary::heatMap(size_t metric) const {
  const SweepGrid::Axis &across = grid_.axes()[0], &up = grid_.axes()[1];
  Panel panel{.title = "median " + metrics_[metric],
              .x_label = across.key,
              .y_label = up.key,
              .x_names = valueNames(across),
              .y_names = valueNames(up)};
  for (size_t y = 0; y < up.values.size(); ++y) {
    for (size_t x = 0; x < across.values.size(); ++x) {
      panel.cells.push_back(spreads_[x * up.values.size() + y][metric].median);
    }
  }
  return panel;
}

}  // namespace flockd
