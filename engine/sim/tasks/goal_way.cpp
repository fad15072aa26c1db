#include "engine/sim/tasks/goal_way.h"

#include "engine/sim/tasks/own_goals.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {

GoalWay goalWayOf(const StepView& world, const Agents& agents, size_t row, const Place& place) {
  const uint32_t species = agents.species[row];
  if (world.species[species].has_own_goal) {
    const Vec3 way = world.space.wayTo(world.space.point(place), ownGoalOf(world, agents, row));
    return {unit(way), length(way), hasReachedOwnGoal(world, agents, row)};
  }
  const uint32_t passed = agents.waypoint[row];
  const Destination& next = *world.routes->next(species, passed);
  return {unit(next.adviseAt(place, nullptr, 0, nullptr).direction), next.distanceFrom(place),
          passed >= world.routes->of(species).size()};
}

}  // namespace flockd
