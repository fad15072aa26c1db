#include "engine/sim/tasks/own_goals.h"

#include <cmath>

#include "engine/sim/lanes/batch.h"

namespace flockd {
namespace {

// Nothing if the shape seems to have no room for the body.
std::optional<Vec3> freePointIn(const Shape& shape, double radius, const Model& model,
                                Random random) {
  constexpr int kTries = 1000;
  const Box bounds = boundsOf(shape), world{{}, model.space.size()};
  const Vec3 low = closestPoint(world, bounds.min), high = closestPoint(world, bounds.max);
  for (int attempt = 0; attempt < kTries; ++attempt) {
    Vec3 point;
    for (int axis = 0; axis < model.space.dimensions(); ++axis)
      point[axis] = random.uniform(low[axis], high[axis]);
    if (contains(shape, point) && model.allows(point) &&
        !(model.terrain && model.terrain->nearestSurface(point, radius)))
      return point;
  }
  return std::nullopt;
}

}  // namespace

std::span<const std::string_view> ownGoalColumnsFor(const Settings& settings) {
  const auto has_one = [](const Species& species) { return species.role.own_goal.has_value(); };
  return std::span(kOwnGoalColumns)
      .first(std::ranges::any_of(settings.species, has_one) ? 1 + settings.space().dimensions()
                                                            : 0);
}

void drawOwnGoal(const WorldState& state, Agents& agents, size_t row) {
  const Model& model = *state.model;
  const Species& species = model.settings.species[agents.species[row]];
  Vec3 goal;
  if (const std::optional<Shape>& shape = species.role.own_goal) {
    goal = model.space.origin() +
           freePointIn(*shape, species.body_radius, model,
                       randomFor(state.seed, Purpose::kOwnGoal, 0, agents.id[row]))
               .value_or(closestPoint(*shape, model.space.point(agents.placeOf(row))));
  }
  for (int column = 0; column <= model.space.dimensions(); ++column) {
    float& value = agents.named[model.view.own_goal_column + column].values[row];
    if (std::isnan(value)) value = column == 0 ? 0 : static_cast<float>(goal[column - 1]);
  }
}

// The whole move is tested, so that nobody jumps over its goal.
void reachOwnGoals(Batch& batch) {
  for (size_t i = 0; i < batch.size; ++i) {
    const size_t row = batch.first + i;
    if (!batch.speciesOf(i).has_own_goal || hasReachedOwnGoal(batch.world, batch.agents, row))
      continue;
    const Vec3 way =
        batch.world.space.wayTo(batch.pointOf(i), ownGoalOf(batch.world, batch.agents, row));
    if (length(way - closestOnSegment({}, batch.moveOf(i), way)) <=
        batch.numberOf(&SpeciesNumbers::waypoint_radius, i))
      batch.scratch.output.claims.push_back({Claim::Kind::kReachOwnGoal, batch.where(i), {}});
  }
}

}  // namespace flockd
