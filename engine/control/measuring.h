#pragma once

#include <atomic>
#include <vector>

#include "common/json_fwd.h"
#include "engine/scenario/field.h"
#include "engine/sim/world.h"

// The `metrics` command.
namespace flockd {

std::vector<Field> metricsArguments();

// `metrics` of the world, the same for each of `species`, and `histograms`. Null is no value.
// Throws an InputError with the code "abandoned" if `abandon` turns true.
Json metricsReply(const World& world, const Json& command, const std::atomic<bool>* abandon);

// name, unit and meaning of each metric.
Json describeMetrics();

}  // namespace flockd
