#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/sim/settings.h"

// What an agent observes in a task is a row of features, which docs/learning.md lists.
namespace flockd {

// Some consecutive features.
struct FeatureGroup {
  enum class Kind { kPosition, kVelocity, kEnergy, kGoal, kFood, kRays, kField, kNearest };

  Kind kind;
  uint32_t first = 0, size = 0;
  uint32_t species = 0;  // whose nearest agents they are
};

// Of each species, in order. The nearest agents come last, so a species that is added moves
// nothing.
std::vector<std::vector<FeatureGroup>> featureGroupsOf(const Settings& settings);

// "velocity", or "nearest.hawk".
std::string nameOf(const FeatureGroup& group, const Settings& settings);

}  // namespace flockd
