#pragma once

#include "engine/sim/state/agents.h"
#include "engine/sim/state/model.h"

namespace flockd {

// To an agent's own goal, or along the shortest path to its next waypoint or goal.
struct GoalWay {
  Vec3 direction;  // of length 1, or 0
  double distance = 0;
  bool has_arrived = false;
};

inline bool hasGoal(const StepView& /*world*/, const SpeciesParams& species) {
  return species.has_route || species.has_own_goal;
}

// For an agent that has a goal, if it stood at this place.
GoalWay goalWayOf(const StepView& world, const Agents& agents, size_t row, const Place& place);

}  // namespace flockd
