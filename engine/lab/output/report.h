#pragma once

#include <string>
#include <vector>

#include "engine/control/run.h"

namespace flockd {

// Where a run stands: tick, count, simd, and the reply to `metrics`.
Json reportOf(Run& run);

// The scenario that `reset` would start, with only the keys that were given.
Json givenScenario(Run& run);

// Puts a run's warnings on standard error, until there have been too many to be of use.
class Warnings {
 public:
  void show(const Run& run, const std::string& place = "");

 private:
  int shown_ = 0;
};

// The mean of each metric over several ticks. A tick that has no value for one is passed over.
class MetricMeans {
 public:
  explicit MetricMeans(std::vector<MetricColumn> columns);

  void add(const Measurement& measurement);

  // A number or null for each column's name.
  Json toJson() const;

 private:
  std::vector<MetricColumn> columns_;
  std::vector<double> sums_, counts_;
};

// Throws unless --average asks for a number of ticks that the run has.
void checkAverage(uint64_t average, uint64_t steps);

// The index of each name among the columns. Throws InputError for one that is not there.
std::vector<size_t> findMetrics(const std::vector<std::string>& names,
                                const std::vector<std::string>& columns);

}  // namespace flockd
