#include "engine/sim/step.h"

#include <mutex>

#include "common/all_or_nothing.h"
#include "engine/sim/device/residence.h"
#include "engine/sim/events/settle.h"
#include "engine/sim/formations/slots.h"
#include "engine/sim/lanes/own_numbers.h"
#include "engine/sim/measure/gauges.h"
#include "engine/sim/motion/motion.h"
#include "engine/sim/motion/waiting.h"
#include "engine/sim/safety/brakes.h"
#include "engine/sim/safety/safety.h"
#include "engine/sim/sensing/sensing.h"
#include "engine/sim/show/fly_show.h"
#include "engine/sim/tasks/goal_way.h"
#include "engine/sim/tasks/own_goals.h"
#include "engine/sim/tasks/rewards.h"
#include "engine/sim/tasks/touching.h"
#include "engine/sim/wayfinding/stuck.h"

namespace flockd {

PassTable passesFor(const Model& model, const PopulationParams& population) {
  if (model.show) return showPasses();
  const StepView& world = model.view;
  const int dimensions = model.space.dimensions();
  const LawPasses law =
      lawPasses(model.settings.species[population.species[0]].law, model.simd, dimensions);
  const CommonPasses common = commonPasses(model.simd, dimensions);
  PassTable table;
  const auto add = [&](Pass pass, bool is_inspected = true) {
    pass.is_inspected = is_inspected;
    if (pass.applies == nullptr || appliesToAny(pass.applies, world, population))
      table.passes.push_back(pass);
  };

  // Steer.
  if (!population.own_numbers.empty()) add({loadOwnNumbers});
  if (world.terrain != nullptr || population.law->has_body) add({noticeSolids});
  table.law = table.passes.size();
  add(law.decide);
  add({setOff, mayWait}, /*is_inspected=*/false);
  for (const Pass& behaviour : common.behaviours) add(behaviour);
  add(common.noise, /*is_inspected=*/false);
  for (const Pass& stage : law.after_behaviours) add(stage);
  add(common.force);

  // Limit, and move.
  add({applyActions}, /*is_inspected=*/false);
  add({pushBodies, isPushed}, /*is_inspected=*/false);
  for (const Pass& limit : common.limits) add(limit, /*is_inspected=*/false);
  add({holdWaiting, mayWait}, /*is_inspected=*/false);
  if (brakesAreLimited(model.settings) || model.settings.safety.max_climb_rate)
    add({keepWithinBodyLimits}, /*is_inspected=*/false);
  add({move}, /*is_inspected=*/false);
  if (world.has_fence || world.terrain != nullptr)
    add({world.has_fence ? keepSafe : stopAtSolids}, /*is_inspected=*/false);

  // Claim.
  for (const Pass& claim :
       {common.arrive, Pass{reachOwnGoals, hasOwnGoal}, Pass{claimProgress, hasGoal},
        Pass{findJointCatches, takesSeveralCatchers}})
    add(claim, /*is_inspected=*/false);
  return table;
}

namespace {

void addUp(std::vector<Interventions>& total, const std::vector<Interventions>& part) {
  if (total.size() < part.size()) total.resize(part.size());
  for (size_t species = 0; species < part.size(); ++species) {
    total[species].corrections += part[species].corrections;
    total[species].overloads += part[species].overloads;
  }
}

size_t batchesOf(const Population& population) {
  return (population.grid.size() + Batch::kCapacity - 1) / Batch::kCapacity;
}

// Reads the front buffers, and writes the back ones and the state's `output`.
// The batches of all populations are numbered through, so that the threads share them all at once.
void stepPopulations(WorldState& state, const Actions* actions) {
  state.output.claims.clear();
  state.output.interventions.clear();
  state.output.faults.reset();
  std::mutex output_mutex;
  const auto step_batches = [&](size_t begin, size_t end) {
    for (size_t index = 0, first = 0; first < end; first += batchesOf(state.populations[index++])) {
      AgentGrid& grid = state.populations[index].grid;
      const size_t begin_row = (std::max(begin, first) - first) * Batch::kCapacity;
      if (begin_row >= grid.size()) continue;
      Batch batch(state, index);
      batch.back = &grid.back();
      batch.actions = actions;
      forEachBatch(batch, begin_row, std::min((end - first) * Batch::kCapacity, grid.size()),
                   [&](Batch& selected) {
                     for (const Pass& pass : state.model->passes[index].passes) pass.run(selected);
                   });
      const StepOutput& output = batch.scratch.output;
      if (output.claims.empty() && output.interventions.empty() && !output.faults) continue;
      const std::scoped_lock lock(output_mutex);
      state.output.claims.insert(state.output.claims.end(), output.claims.begin(),
                                 output.claims.end());
      addUp(state.output.interventions, output.interventions);
      if (output.faults)
        addUp(state.output.faults ? *state.output.faults : state.output.faults.emplace(),
              *output.faults);
    }
  };
  size_t batches = 0;
  for (const Population& population : state.populations) batches += batchesOf(population);
  inParallel(batches, state.count() > Batch::kCapacity ? 1 : batches, step_batches);
}

// The only part of a step that changes the state.
void finishTick(WorldState& state, std::shared_ptr<const Agents> present, const Actions* actions) {
  remember(state, std::move(present));
  if (state.device) {
    state.device->swapBuffers(*state.model);
  } else {
    for (auto& [params, grid] : state.populations)
      grid.swapBuffers(state.model->show ? std::tuple_size_v<Light>
                                         : params.law_rule.states.size());
  }
  noteTurnsInBuffers(state);
  fetchClaimants(state);
  ++state.progress.tick;
  addUp(state.progress.interventions, state.output.interventions);
  if (state.output.faults) addUp(state.faults, *state.output.faults);
  checkProgress(state);
  settle(state);
  coverCells(state);
  if (actions != nullptr && actions->isOfTask()) payRewards(state, *actions);
  tallyTick(state);
  watchQueues(state);
  ageScenery(state);
  releaseFromSources(state);
}

// Within a few megabytes and a fraction of a second, as nearly every tick does.
bool finishesQuickly(WorldState& state) {
  constexpr size_t kMostSettled = 20'000, kMostSlots = 2000;
  const uint64_t tick = state.progress.tick + 1;
  const bool reviews_routes = checksProgressAt(state, tick) || watchesQueuesAt(state, tick);
  return prepareToSettle(state) <= kMostSettled &&
         (state.count() <= kMostSettled || !reviews_routes) &&
         (state.count() <= kMostSlots || agentsToPair(state) <= kMostSlots);
}

// An end that is not quick may give way or fail, and so needs a copy to go back to.
void finishWhole(WorldState& state, bool is_quick, auto finish) {
  if (!is_quick) return allOrNothing(state, finish);
  stopIfAbandoned();
  const AbandonScope to_the_end(nullptr);
  finish();
}

// Slots change hands only when agents come or go, and then all must be here to be paired with them.
void stepOnDevice(WorldState& state, const Actions* actions) {
  sendToDevice(state);
  state.output = state.device->step(state, actions);
  const auto& species = state.model->settings.species;
  const bool has_slots =
      std::ranges::any_of(species, [](auto& one) { return one.slots != nullptr; });
  const bool may_pair = has_slots && (state.has_sent_agents || !state.output.claims.empty() ||
                                      !state.things.sources.empty());
  const auto finish = [&] {
    finishTick(state, nullptr, actions);
    if (!may_pair) return;
    fetchAll(state);
    assignSlots(state);
    sendToDevice(state);
    state.has_sent_agents = false;
  };
  finishWhole(state, finishesQuickly(state) && !may_pair, finish);
}

}  // namespace

void step(WorldState& state, const Actions* actions) {
  refuseOrdersToShow(state, actions);
  dropTurnsInBuffers(state);
  if (state.device) return stepOnDevice(state, actions);
  state.sort();
  gatherReports(state);
  findNearestNeighbours(state);
  findQuickestPaths(state);
  findLooseFigures(state);
  if (brakesAreLimited(state.model->settings) && !state.model->show)
    state.top_speed = topSpeedIn(state);
  stepPopulations(state, actions);
  findCrossings(state);
  std::shared_ptr<const Agents> present = presentOf(state);
  finishWhole(state, finishesQuickly(state), [&] {
    finishTick(state, std::move(present), actions);
    assignSlots(state);
    tradeSlots(state);
  });
}

}  // namespace flockd
