#pragma once

#include <string>
#include <vector>

#include "common/json.h"

namespace flockd {

// Every combination of the varied keys' values is a setting. The last key changes fastest.
class SweepGrid {
 public:
  static constexpr size_t kMostRuns = 10'000'000;

  struct Axis {
    std::string key;
    std::vector<Json> values;
  };

  // Takes KEY=A,B,C and KEY=FROM:TO:STEP. Throws InputError.
  SweepGrid(const std::vector<std::string>& variations, uint64_t seeds);

  const std::vector<Axis>& axes() const { return axes_; }
  size_t settings() const { return settings_; }
  size_t seeds() const { return seeds_; }
  size_t runs() const { return settings_ * seeds_; }

  const Json& value(size_t setting, size_t axis) const;
  Json scenario(Json base, size_t setting) const;

  // "noise=1, count=40", from this axis on.
  std::string label(size_t setting, size_t first_axis = 0) const;

  // The keys, and a setting's values, as CSV cells with a comma after each.
  std::string keyCells() const;
  std::string valueCells(size_t setting) const;

 private:
  std::vector<Axis> axes_;
  size_t settings_ = 1, seeds_;
};

// A value as --set takes it.
std::string valueText(const Json& value);

}  // namespace flockd
