#pragma once

#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "engine/lab/output/plot.h"
#include "engine/lab/output/statistics.h"
#include "engine/lab/sweep/sweep_grid.h"

namespace flockd {

// The first metric of a sweep with --stop-when: 1 for a run that stopped, and 0 for an unfinished
// one.
constexpr const char* kStoppedColumn = "stopped";

// The spread over the seeds of each metric, for each setting of a finished sweep. Unfinished runs
// are only counted. Each use reads the table anew, and holds one setting at a time.
class SweepSummary {
 public:
  SweepSummary(std::string table_path, const SweepGrid& grid, std::vector<std::string> metrics);

  size_t unfinishedRuns() const;
  void printJson(std::FILE* stream) const;

  // The medians of these metrics, for as many settings as a terminal's table has rows.
  Json inBrief(const std::vector<size_t>& metrics) const;

  void writeCsv(const std::string& path) const;

  // For each metric, its median and range against the first key; for two keys, a heat map too.
  std::vector<Panel> panels(const std::vector<size_t>& metrics) const;

 private:
  using Spreads = std::vector<Spread>;

  bool countsUnfinished() const { return !metrics_.empty() && metrics_.front() == kStoppedColumn; }
  size_t firstMeasured() const { return countsUnfinished() ? 1 : 0; }

  // Gives the setting, the spread of each metric, and the number of unfinished runs.
  void forEachSetting(const std::function<void(size_t, const Spreads&, size_t)>& visit) const;

  // The values of the varied keys, and how many runs were unfinished.
  Json describe(size_t setting, size_t unfinished) const;

  // These take one metric's spread at each setting.
  Panel curves(const std::string& metric, const Spreads& spreads) const;
  Panel heatMap(const std::string& metric, const Spreads& spreads) const;

  std::string table_path_;
  const SweepGrid& grid_;
  std::vector<std::string> metrics_;
};

}  // namespace flockd
