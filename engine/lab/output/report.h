#pragma once

#include <string>
#include <vector>

#include "engine/control/run.h"

namespace flockd {

// Where a run stands: tick, count, simd, and the reply to `metrics`.
Json reportOf(Run& run);

// The scenario that `reset` would start, with only the keys that were given.
Json givenScenario(Run& run);

// Puts a warning about a file on standard error.
void warnAbout(const std::string& path, const std::string& warning);

// Puts a run's warnings on standard error, until there have been too many to be of use.
class Warnings {
 public:
  void show(const Run& run, const std::string& place = "");
  void show(const std::string& warning);

 private:
  int shown_ = 0;
};

// The index of each name among the columns. Throws InputError for one that is not there.
std::vector<size_t> findMetrics(const std::vector<std::string>& names,
                                const std::vector<std::string>& columns);

}  // namespace flockd
