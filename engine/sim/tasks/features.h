#pragma once

#include <cstdint>
#include <span>

#include "engine/sim/actions/actions.h"

namespace flockd {

enum class Standing : uint8_t { kGone, kUnderWay, kArrived };

// A row of numbers from -1 to 1, and a standing, for each agent of a selection. A row ends in
// zeros, or lacks the groups that do not fit. That of an agent that is gone is all zeros.
struct FeatureRows {
  size_t width;
  std::span<float> values;
  std::span<Standing> standings;
};

// The state is sorted, and has its reports.
void observeFeatures(const WorldState& state, const AgentSelection& selection,
                     const FeatureRows& rows);

}  // namespace flockd
