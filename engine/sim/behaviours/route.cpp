// a += weights.goal * steer(the way to the next waypoint or the goal), within steering_force.
// At the end of its route an agent brakes, as far as min_speed lets it.
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion/motion.h"
#include "engine/sim/terrain/geometry.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {

void followRoute(Batch& batch) {
  constexpr size_t kAhead = 8;  // an agent so far on is likely to have the same destination
  batch.near_goals.clear();
  if (!batch.params.has_routes) return;
  const Routes& routes = *batch.state.routes;
  const double dt = batch.state.settings.dt;
  batch.clear(batch.urge);
  for (size_t i = 0; i < batch.size; ++i) {
    const uint32_t kind = batch.agents.species[batch.first + i],
                   passed = batch.agents.waypoint[batch.first + i];
    const Destination* destination = routes.next(kind, passed);
    if (destination == nullptr) continue;
    destination->prefetch(batch.placeOf(std::min(i + kAhead, batch.size - 1)));
    const Species& species = batch.speciesOf(i);
    const auto [direction, close] =
        destination->adviseAt(batch.placeOf(i), 1.001 * species.max_speed * dt);
    batch.wantToGo(i, direction, species.goal_weight);
    if (!close) continue;
    if (passed < routes.of(kind).size()) {
      batch.near_goals.push_back(i);
    } else if (direction == Vec3{} && batch.params.accelerates()) {
      Batch::put(
          batch.next, i,
          batch.get(batch.next, i) - limited(batch.velocityOf(i), species.steering_force * dt));
    }
  }
  steer(batch, &LaneParams::steering_force);
}

// The whole move is tested, so that nobody jumps over a narrow exit.
void claimArrivals(Batch& batch, const Agents& back) {
  const Routes& routes = *batch.state.routes;
  for (const uint32_t i : batch.near_goals) {
    const uint32_t kind = batch.agents.species[batch.first + i],
                   passed = batch.agents.waypoint[batch.first + i];
    const std::optional<size_t> shape =
        routes.next(kind, passed)->touchedBy(batch.pointOf(i), batch.moveOf(i, back));
    if (!shape) continue;
    const bool last = passed + 1 == routes.of(kind).size() && !batch.speciesOf(i).loop_waypoints;
    batch.claims.push_back({last ? Claim::Kind::kArrive : Claim::Kind::kPassWaypoint,
                            batch.where(i),
                            {.index = static_cast<uint32_t>(*shape)}});
  }
}

}  // namespace flockd
