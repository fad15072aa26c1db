#pragma once

#include <algorithm>
#include <vector>

#include "engine/sim/measure/measure.h"
#include "engine/sim/measure/survey.h"

namespace flockd {

struct Distances {
  double sum = 0;
  float least = INFINITY;

  void add(float distance) {
    sum += distance;
    least = std::min(least, distance);
  }
};

// For each species, the distances to the nearest other from those for whom the survey found none.
std::vector<Distances> measureIsolatedAgents(const Groups& groups, const Survey& survey);

}  // namespace flockd
