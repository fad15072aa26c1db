#pragma once

#include <string>
#include <vector>

#include "engine/lab/plot.h"
#include "engine/lab/statistics.h"
#include "engine/lab/sweep_grid.h"

namespace flockd {

// The spread over the seeds of each metric, for each setting of a finished sweep.
class SweepSummary {
 public:
  SweepSummary(const std::string& table_path, const SweepGrid& grid,
               std::vector<std::string> metrics);

  std::vector<uint8_t> toJsonText() const;
  std::string toCsv() const;

  // For each metric, its median and range against the first key; for two keys, a heat map too.
  std::vector<Panel> panels(const std::vector<size_t>& metrics) const;

 private:
  Panel curves(size_t metric) const;
  Panel heatMap(size_t metric) const;

  const SweepGrid& grid_;
  std::vector<std::string> metrics_;
  std::vector<std::vector<Spread>> spreads_;  // by setting, then by metric
};

}  // namespace flockd
