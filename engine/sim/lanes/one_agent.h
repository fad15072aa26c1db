#pragma once

#include "engine/sim/formations/formations.h"
#include "engine/sim/lanes/batch.h"
#include "engine/sim/tasks/own_goals.h"

namespace flockd {

// What a formula in doubles may ask of one agent of a batch, and do to it.
class OneAgent {
 public:
  OneAgent(Batch& batch, size_t index) : batch_(batch), i_(index), row_(batch.first + index) {}

  const StepView& world() const { return batch_.world; }
  // With the agent's own numbers, where it has any.
  const SpeciesParams& species() const {
    return batch_.agent_params.table[batch_.agent_params.rows[i_]];
  }
  Place place() const { return batch_.placeOf(i_); }
  Vec3 point() const { return batch_.pointOf(i_); }
  Vec3 velocity() const { return batch_.velocityOf(i_); }
  double energy() const { return batch_.agents.energy.empty() ? 1 : batch_.agents.energy[row_]; }
  uint32_t waypoint() const { return batch_.agents.waypoint[row_]; }
  Vec3 ownGoal() const { return ownGoalOf(world(), batch_.agents, row_); }

  Vec3 heading() const { return headingOf(batch_.agents.velocityOf(row_)); }
  Vec3 wayTo(Vec3 target) const { return world().space.wayTo(point(), target); }
  Vec3 wayToSlot(Vec3 slot) const {
    const Formations* safe = batch_.state.model->formations.get();
    if (safe == nullptr) return wayTo(slot);
    const uint32_t kind = batch_.agents.species[row_];
    return safe->wayToSlot(kind, place(), waypoint(), batch_.state.loose_figures[kind]);
  }

  // Surely nothing solid is nearer. It is known for those near solids, and for all with a body.
  double clearance() const { return batch_.clearance[i_]; }

  std::optional<Hit> cast(Vec3 way) const { return world().terrain->cast(point(), way); }

  // To the nearest obstacle or edge of a walled world.
  std::optional<Vec3> wayToWallWithin(double radius) const {
    if (batch_.has_footings && clearance() > radius) return std::nullopt;  // it counts the edges
    const Vec3 at = point(), size = world().space.size();
    std::optional<Vec3> nearest;
    if (clearance() <= radius) nearest = world().terrain->nearestSurface(at, radius);
    if (world().space.wraps()) return nearest;
    for (const Vec3 way :
         {Vec3{-at.x, 0}, Vec3{size.x - at.x, 0}, Vec3{0, -at.y}, Vec3{0, size.y - at.y}}) {
      if (dot(way, way) < (nearest ? dot(*nearest, *nearest) : radius * radius)) nearest = way;
    }
    return nearest;
  }

  Walls walls() const { return {world().space, world().terrain}; }

  // On the lattice of its route. Null unless it has been looked up.
  const Footing* footing() const { return batch_.has_footings ? &batch_.footings[i_] : nullptr; }

  // Null if it has no route.
  const Destination* destination() const {
    return world().routes->next(batch_.agents.species[row_], waypoint());
  }
  // Null where the shortest paths serve.
  const PathField* quickestPaths() const {
    const QuickestPaths& paths = batch_.state.quickest_paths;
    return paths.to(world().routes->indexOfNext(batch_.agents.species[row_], waypoint()));
  }
  size_t legsOfRoute() const { return world().routes->of(batch_.agents.species[row_]).size(); }
  OneAgent laterAgent() const { return {batch_, std::min(i_ + 8, batch_.size - 1)}; }
  void noteNearGoal() const { batch_.scratch.near_goals.push_back(i_); }

  // The velocity after this step, as far as it is known.
  Vec3 next() const { return batch_.get(batch_.next, i_); }
  void setNext(Vec3 velocity) const { Batch::put(batch_.next, i_, velocity); }

  // The direction that one stage of a law hands to the next.
  Vec3 intent() const { return batch_.get(batch_.desired_direction, i_); }
  void intend(Vec3 direction) const { Batch::put(batch_.desired_direction, i_, direction); }

  // Only after the move.
  Vec3 move() const { return batch_.moveOf(i_); }

  void claim(Claim::Kind kind, Claim::Where target, double distance = 0) const {
    batch_.scratch.output.claims.push_back({kind, batch_.where(i_), target, distance});
  }

 private:
  Batch& batch_;
  size_t i_, row_;
};

}  // namespace flockd
