#pragma once

#include <atomic>
#include <string>

#include "engine/optimize/objective.h"

namespace flockd {

// The cost that a shell command gives: it reads a point a line, and prints a number a line.
// One copy runs for each thread that asks at the same time, and all end with the last copy of the
// result. It throws if the program ends, prints anything else, or takes longer than the time-out.
optimize::PointCost programCost(const std::string& command, double timeout_seconds,
                                const std::atomic<bool>& interrupt);

}  // namespace flockd
