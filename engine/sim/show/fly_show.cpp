#include "engine/sim/show/fly_show.h"

#include "common/error.h"
#include "engine/sim/actions/actions.h"
#include "engine/sim/safety/safety.h"
#include "engine/sim/show/show.h"

namespace flockd {
namespace {

// The move that ends at a tick.
class PlannedMove {
 public:
  PlannedMove(const WorldState& state, uint64_t tick)
      : dt_(state.model->view.dt),
        time_(state.progress.tallies.timeAt(tick, dt_)),
        start_(state.model->show->at(time_ - dt_)),
        end_(state.model->show->at(time_)) {}

  const Show::Moment& end() const { return end_; }
  Vec3 velocityOf(uint32_t id) const { return (end_.pointOf(id) - start_.pointOf(id)) * (1 / dt_); }

 private:
  double dt_, time_;
  Show::Moment start_, end_;
};

void steerByPlan(Batch& batch) {
  const PlannedMove move(batch.state, batch.state.progress.tick + 1);
  for (size_t i = 0; i < batch.size; ++i)
    Batch::put(batch.next, i, move.velocityOf(batch.agents.id[batch.first + i]));
}

// Positions come from the plan itself, so that rounding does not add up.
void moveByPlan(Batch& batch) {
  const Show::Moment end = PlannedMove(batch.state, batch.state.progress.tick + 1).end();
  const Space space = batch.world.space;
  Agents& back = *batch.back;
  for (size_t i = 0, row = batch.first; i < batch.size; ++i, ++row) {
    const uint32_t id = batch.agents.id[row];
    const Place place = space.place(end.pointOf(id));
    for (size_t axis = 0; axis < 3; ++axis) {
      back.position[axis][row] = place[axis];
      back.velocity[axis][row] = batch.next[axis][i] + 0.0F;  // never -0
      back.named[axis].values[row] = end.lightOf(id, axis);
    }
  }
  if (!batch.agents.energy.empty())
    std::copy_n(&batch.agents.energy[batch.first], batch.size, &back.energy[batch.first]);
}

}  // namespace

PassTable showPasses() {
  return {{{.run = steerByPlan, .name = "show"}, {.run = moveByPlan, .is_inspected = false}}};
}

Agents placeOnPads(const WorldState& state, const Spawn& spawn) {
  const Show& show = *state.model->show;
  if (!spawn.starts_world)
    throw InputError("off_plan",
                     "no agent can join a show, which has a plan for each; set 'count'");
  Agents agents;
  agents.resize(spawn.count, state.model->columns);
  const Show::Moment start = show.at(0);
  for (uint32_t id = 0; id < spawn.count; ++id) {
    agents.set(id, {.id = id, .place = state.model->space.place(start.pointOf(id))});
    for (size_t channel = 0; channel < 3; ++channel)
      agents.named[channel].values[id] = start.lightOf(id, channel);
  }
  return agents;
}

void requireOnPlan(const WorldState& state) {
  const Model& model = *state.model;
  if (!model.show) return;
  const PlannedMove move(state, state.progress.tick);
  const double near = 1e-4 * *model.settings.safety.min_distance + length(model.space.quantum());
  std::vector<uint32_t> ids;
  for (const Population& population : state.populations) {
    for (size_t row = 0; row < population.grid.size(); ++row) {
      const Agent agent = population.grid.agents().get(row);
      if (agent.id >= model.show->drones() ||
          length(model.space.point(agent.place) - move.end().pointOf(agent.id)) > near ||
          length(agent.velocity.as<double>() - move.velocityOf(agent.id)) >
              1e-4 * model.settings.species[0].max_speed)
        ids.push_back(agent.id);
    }
  }
  if (ids.empty()) return;
  throw InputError("off_plan",
                   nameAll("agent", ids) + " would not be where the show's plan has them");
}

void refuseOrdersToShow(const WorldState& state, const Actions* actions) {
  if (!state.model->show || actions == nullptr || actions->selection.size() == 0) return;
  throw InputError(
      "off_plan",
      "the drones of a show cannot be steered, since only their plan is known to be safe");
}

}  // namespace flockd
