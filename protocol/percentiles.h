#pragma once

#include <vector>

#include "common/json_fwd.h"

namespace flockd {

// p50, p90, p99 and max, by nearest rank. All are 0 for no values.
Json percentilesOf(std::vector<double> values);

}  // namespace flockd
