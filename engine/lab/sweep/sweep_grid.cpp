#include "engine/lab/sweep/sweep_grid.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/assignment.h"
#include "common/csv.h"
#include "common/text.h"
#include "engine/scenario/scenario.h"

namespace flockd {
namespace {

// Does not split inside brackets, so a value may be a list such as [800,600].
std::vector<std::string> splitValues(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter : text) {
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    if (letter == separator && depth == 0) {
      parts.emplace_back();
    } else if (letter != ' ' || !parts.back().empty()) {
      parts.back() += letter;
    }
  }
  return parts;
}

InputError tooManyRuns() {
  return {"limit", fmt::format("a sweep may have at most {} runs", SweepGrid::kMostRuns)};
}

std::vector<Json> rangeValues(const std::vector<std::string>& parts) {
  std::vector<double> numbers;
  for (const std::string& part : parts) numbers.push_back(parseNumber(part).value_or(NAN));
  const double strides = numbers.size() == 3 ? (numbers[1] - numbers[0]) / numbers[2] : NAN;
  if (!std::isfinite(strides) || strides < 0) {
    throw InputError("usage", "a range is FROM:TO:STEP, with a step that leads from FROM to TO");
  }
  if (strides >= SweepGrid::kMostRuns) throw tooManyRuns();
  std::vector<Json> values;
  for (int i = 0; i <= strides + 1e-9; ++i) {
    // Rounded, so that three steps of 0.1 give 0.3, and from -0.3 give 0.
    const double value = numbers[0] + i * numbers[2];
    const bool zero = std::abs(value) < 1e-9 * std::abs(numbers[2]);
    values.push_back(parseValue(fmt::format("{:.13g}", zero ? 0 : value)));
  }
  return values;
}

SweepGrid::Axis parseAxis(const std::string& text) {
  const size_t equals = findEquals(text);
  if (equals == std::string::npos) throw InputError("usage", "give KEY=A,B,C or KEY=FROM:TO:STEP");
  SweepGrid::Axis axis{text.substr(0, equals)};
  if (axis.key == "seed") throw InputError("usage", "use --seeds K, and --set seed=FIRST");
  for (const std::string& item : splitValues(std::string_view(text).substr(equals + 1), ',')) {
    const std::vector<std::string> parts = splitValues(item, ':');
    if (parts.size() > 1 && parseNumber(parts[0])) {
      std::ranges::move(rangeValues(parts), std::back_inserter(axis.values));
    } else {
      const bool needs_zero = parseNumber(item) && !Json::accept(item);  // as in .5
      axis.values.push_back(needs_zero ? Json(*parseNumber(item)) : parseValue(item));
    }
    if (axis.values.size() > SweepGrid::kMostRuns) throw tooManyRuns();
  }
  return axis;
}

}  // namespace

SweepGrid::SweepGrid(const std::vector<std::string>& variations, uint64_t seeds) : seeds_(seeds) {
  if (seeds == 0) throw InputError("usage", "--seeds must be 1 or more");
  if (seeds > kMostRuns) throw tooManyRuns();
  std::set<std::string> keys;
  for (const std::string& text : variations) {
    try {
      const Axis& axis = axes_.emplace_back(parseAxis(text));
      if (!keys.insert(axis.key).second) throw InputError("usage", "the key is varied twice");
      settings_ *= axis.values.size();
      if (settings_ > kMostRuns / seeds) throw tooManyRuns();
    } catch (const InputError& error) {
      throw error.within("--vary " + excerpt(text));
    }
  }
}

const Json& SweepGrid::value(size_t setting, size_t axis) const {
  for (size_t later = axis + 1; later < axes_.size(); ++later) {
    setting /= axes_[later].values.size();
  }
  return axes_[axis].values[setting % axes_[axis].values.size()];
}

Json SweepGrid::scenario(Json base, size_t setting) const {
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    setKey(base, axes_[axis].key, value(setting, axis));
  }
  return base;
}

std::string SweepGrid::label(size_t setting, size_t first_axis) const {
  std::vector<std::string> parts;
  for (size_t axis = first_axis; axis < axes_.size(); ++axis) {
    parts.push_back(axes_[axis].key + "=" + valueText(value(setting, axis)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string SweepGrid::keyCells() const {
  std::string cells;
  for (const Axis& axis : axes_) cells += csvText(axis.key) + ",";
  return cells;
}

std::string SweepGrid::valueCells(size_t setting) const {
  std::string cells;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    const Json& cell = value(setting, axis);
    cells += (cell.is_number() ? toText(cell) : csvText(valueText(cell))) + ",";
  }
  return cells;
}

std::string valueText(const Json& value) {
  return value.is_string() ? value.get<std::string>() : toText(value);
}

}  // namespace flockd
