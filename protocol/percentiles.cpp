#include "protocol/percentiles.h"

#include <algorithm>

#include "common/json.h"

namespace flockd {

Json percentilesOf(std::vector<double> values) {
  if (values.empty()) values.push_back(0);
  auto sorted_to = values.begin();
  const auto at = [&](ptrdiff_t percent) {
    const auto rank = values.begin() + (std::ssize(values) * percent + 99) / 100 - 1;
    std::nth_element(std::exchange(sorted_to, rank), rank, values.end());
    return *rank;
  };
  return {{"p50", at(50)}, {"p90", at(90)}, {"p99", at(99)}, {"max", at(100)}};
}

}  // namespace flockd
