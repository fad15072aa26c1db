#include "engine/lab/output/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/json.h"
#include "common/text.h"

namespace flockd {

double meanOf(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Spread spreadOf(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return {NAN, NAN, NAN, NAN};
  std::ranges::sort(values);
  const size_t size = values.size();
  const double median = std::midpoint(values[(size - 1) / 2], values[size / 2]);
  if (values.front() == values.back()) return {median, median, median, 0};

  const auto count = static_cast<double>(size);
  const double mean = meanOf(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {values.front(), median, values.back(), std::sqrt(squares / (count - 1))};
}

double rounded(double value, int digits) {
  return parseNumber(fmt::format("{:.{}g}", value, digits)).value_or(value);
}

Json toJson(const Spread& spread) {
  return {{"min", spread.min},
          {"median", spread.median},
          {"max", spread.max},
          {"std", spread.deviation}};
}

}  // namespace flockd
