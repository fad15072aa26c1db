#pragma once

#include <vector>

#include "common/json_fwd.h"

namespace flockd {

// All are NaN for no values. The deviation is that of a sample, and 0 for one value.
struct Spread {
  double min, median, max, deviation;
};

double meanOf(const std::vector<double>& values);

// Passes over NaN.
Spread spreadOf(std::vector<double> values);

// To so many significant digits.
double rounded(double value, int digits);

// min, median, max, std.
Json toJson(const Spread& spread);

}  // namespace flockd
