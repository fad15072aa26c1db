#include "engine/lab/sweep/sweep_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/csv.h"
#include "common/files.h"
#include "common/table.h"

namespace flockd {
namespace {

std::vector<std::string> valueNames(const SweepGrid::Axis& axis) {
  std::vector<std::string> names(axis.values.size());
  std::ranges::transform(axis.values, names.begin(), valueText);
  return names;
}

}  // namespace

SweepSummary::SweepSummary(std::string table_path, const SweepGrid& grid,
                           std::vector<std::string> metrics)
    : table_path_(std::move(table_path)), grid_(grid), metrics_(std::move(metrics)) {}

void SweepSummary::forEachSetting(
    const std::function<void(size_t, const Spreads&, size_t)>& visit) const {
  CsvReader table(table_path_, {"seed", "state_hash"});
  const size_t first_metric = table.column("seed") + 1;
  for (size_t setting = 0; setting < grid_.settings(); ++setting) {
    std::vector<std::vector<double>> samples(metrics_.size());
    for (std::vector<double>& sample : samples) sample.reserve(grid_.seeds());
    size_t unfinished = 0;
    for (size_t seed = 0; seed < grid_.seeds() && table.next(); ++seed) {
      if (countsUnfinished() && table.number(first_metric) == 0) {
        ++unfinished;
        continue;
      }
      for (size_t metric = 0; metric < metrics_.size(); ++metric) {
        const size_t column = first_metric + metric;
        if (!table.text(column).empty()) samples[metric].push_back(table.number(column));
      }
    }
    Spreads spreads;
    for (std::vector<double>& sample : samples) spreads.push_back(spreadOf(std::move(sample)));
    visit(setting, spreads, unfinished);
  }
}

size_t SweepSummary::unfinishedRuns() const {
  size_t all = 0;
  forEachSetting([&](size_t /*setting*/, const Spreads& /*spreads*/, size_t unfinished) {
    all += unfinished;
  });
  return all;
}

Json SweepSummary::describe(size_t setting, size_t unfinished) const {
  Json entry = {{"setting", Json::object()}};
  if (countsUnfinished())
    entry.update({{"stopped", grid_.seeds() - unfinished}, {"unfinished", unfinished}});
  for (size_t axis = 0; axis < grid_.axes().size(); ++axis) {
    entry["setting"][grid_.axes()[axis].key] = grid_.value(setting, axis);
  }
  return entry;
}

void SweepSummary::printJson(std::FILE* stream) const {
  forEachSetting([&](size_t setting, const Spreads& spreads, size_t unfinished) {
    Json entry = describe(setting, unfinished);
    for (size_t metric = firstMeasured(); metric < metrics_.size(); ++metric) {
      entry["metrics"][metrics_[metric]] = toJson(spreads[metric]);
    }
    fmt::print(stream, "{}{}", setting == 0 ? '[' : ',', toText(entry));
  });
  fmt::print(stream, "]");
}

Json SweepSummary::inBrief(const std::vector<size_t>& metrics) const {
  Json rows = Json::array();
  forEachSetting([&](size_t setting, const Spreads& spreads, size_t unfinished) {
    if (setting >= kMostTableRows) return;
    Json& row = rows.emplace_back(describe(setting, unfinished));
    for (const size_t metric : metrics) row["median"][metrics_[metric]] = spreads[metric].median;
  });
  const std::string share = fmt::format(" of the first {} settings", rows.size());
  return {{"medians" + (rows.size() < grid_.settings() ? share : ""), rows}};
}

void SweepSummary::writeCsv(const std::string& path) const {
  AtomicFile file(path);
  file.write(grid_.keyCells() + "metric,min,median,max,std" +
             (countsUnfinished() ? ",stopped,unfinished\n" : "\n"));
  forEachSetting([&](size_t setting, const Spreads& spreads, size_t unfinished) {
    const std::string row_end =
        countsUnfinished() ? fmt::format(",{},{}\n", grid_.seeds() - unfinished, unfinished) : "\n";
    for (size_t metric = firstMeasured(); metric < metrics_.size(); ++metric) {
      const Spread& spread = spreads[metric];
      file.write(grid_.valueCells(setting) + csvText(metrics_[metric]) + "," +
                 csvNumbers({spread.min, spread.median, spread.max, spread.deviation}) + row_end);
    }
  });
  file.commit();
}

std::vector<Panel> SweepSummary::panels(const std::vector<size_t>& metrics) const {
  std::vector<Spreads> plotted(metrics.size());
  forEachSetting([&](size_t /*setting*/, const Spreads& spreads, size_t /*unfinished*/) {
    for (size_t i = 0; i < metrics.size(); ++i) plotted[i].push_back(spreads[metrics[i]]);
  });
  std::vector<Panel> panels;
  for (size_t i = 0; grid_.axes().size() == 2 && i < metrics.size(); ++i) {
    panels.push_back(heatMap(metrics_[metrics[i]], plotted[i]));
  }
  for (size_t i = 0; i < metrics.size(); ++i) {
    panels.push_back(curves(metrics_[metrics[i]], plotted[i]));
  }
  return panels;
}

Panel SweepSummary::curves(const std::string& metric, const Spreads& spreads) const {
  const SweepGrid::Axis& across = grid_.axes().front();
  const bool numeric = std::ranges::all_of(across.values, &Json::is_number) &&
                       std::is_sorted(across.values.begin(), across.values.end());
  Panel panel{metric, across.key, "median and range"};
  if (!numeric) panel.x_names = valueNames(across);
  const size_t others = grid_.settings() / across.values.size();
  for (size_t other = 0; other < others; ++other) {
    Curve& curve = panel.curves.emplace_back(Curve{grid_.label(other, 1)});
    for (size_t i = 0; i < across.values.size(); ++i) {
      const Spread& spread = spreads[i * others + other];
      curve.x.push_back(numeric ? across.values[i].get<double>() : static_cast<double>(i));
      curve.y.push_back(spread.median);
      curve.low.push_back(spread.min);
      curve.high.push_back(spread.max);
    }
  }
  return panel;
}

Panel SweepSummary::heatMap(const std::string& metric, const Spreads& spreads) const {
  const SweepGrid::Axis &across = grid_.axes()[0], &up = grid_.axes()[1];
  Panel panel{.title = "median " + metric,
              .x_label = across.key,
              .y_label = up.key,
              .x_names = valueNames(across),
              .y_names = valueNames(up)};
  for (size_t y = 0; y < up.values.size(); ++y) {
    for (size_t x = 0; x < across.values.size(); ++x) {
      panel.cells.push_back(spreads[x * up.values.size() + y].median);
    }
  }
  return panel;
}

}  // namespace flockd
