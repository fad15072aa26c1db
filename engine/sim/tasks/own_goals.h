#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "engine/sim/formulas/params.h"
#include "engine/sim/state/agents.h"

// With `own_goal`, each agent has a point of its own to reach, in named columns.
namespace flockd {

struct Batch;
struct Settings;
struct WorldState;

// In this order. The first is 0 or 1, and the point is in the user's coordinates.
constexpr std::array<std::string_view, 4> kOwnGoalColumns{"goal_reached", "goal_x", "goal_y",
                                                          "goal_z"};

// Those that the agents of this world have.
std::span<const std::string_view> ownGoalColumnsFor(const Settings& settings);

inline bool hasReachedOwnGoal(const StepView& world, const Agents& agents, size_t row) {
  return agents.named[world.own_goal_column].values[row] != 0;
}

// Measured from the origin, like any point of the engine.
inline Vec3 ownGoalOf(const StepView& world, const Agents& agents, size_t row) {
  Vec3 goal;
  for (int axis = 0; axis < world.space.dimensions(); ++axis)
    goal[axis] = agents.named[world.own_goal_column + 1 + axis].values[row];
  return goal - world.space.origin();
}

// For a new agent, whose columns have NaN unless a state file has set them.
void drawOwnGoal(const WorldState& state, Agents& agents, size_t row);

// The pass, after the move.
void reachOwnGoals(Batch& batch);

inline bool hasOwnGoal(const StepView& /*world*/, const SpeciesParams& species) {
  return species.has_own_goal;
}

}  // namespace flockd
