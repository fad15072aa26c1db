#include "engine/sim/step.h"

#include <mutex>

#include "common/all_or_nothing.h"
#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/events/settle.h"
#include "engine/sim/events/slots.h"
#include "engine/sim/motion/motion.h"
#include "engine/sim/safety/safety.h"
#include "engine/sim/sensing/sensing.h"

namespace flockd {
namespace {

constexpr std::array kBehaviours{
    Behaviour{"formation", holdFormation},
    Behaviour{"chase", chasePrey},
    Behaviour{"flee", fleePredators},
    Behaviour{"attractor", feelAttractors},
    Behaviour{"food", seekFood},
    Behaviour{"home", returnHome},
    Behaviour{"direction", holdCourse},
    Behaviour{"party", stayWithParty},
    Behaviour{"goal", followRoute},
    Behaviour{"obstacle", avoidObstacles},
    Behaviour{"boundary", pushFromSoftWalls},
};

// Reads the front buffers, and writes the batch's own rows of the back one.
void stepBatch(Batch& batch, Agents& back, const Actions* actions) {
  const LawPasses law = lawOf(batch);
  noticeSolids(batch);
  law.perceive(batch);
  law.decide(batch);
  for (const Behaviour& behaviour : kBehaviours) behaviour.apply(batch);
  turnByNoise(batch);
  walk(batch);
  if (actions != nullptr) applyActions(batch, *actions);
  limitMotion(batch);
  followWithBody(batch);
  move(batch, back);
  batch.state.fence ? keepSafe(batch, back) : stopAtSolids(batch, back);
  claimArrivals(batch, back);
}

// What the batches leave to be settled.
struct StepOutput {
  std::vector<Claim> claims;
  std::vector<Interventions> interventions;
};

void addUp(std::vector<Interventions>& total, const std::vector<Interventions>& part) {
  total.resize(std::max(total.size(), part.size()));
  for (size_t species = 0; species < part.size(); ++species) {
    total[species].corrections += part[species].corrections;
    total[species].overloads += part[species].overloads;
  }
}

// The batches of all populations are numbered through, so that the threads share them all at once.
StepOutput stepPopulations(WorldState& state, const Actions* actions) {
  std::vector<size_t> firsts{0};
  for (const Population& population : state.populations) {
    firsts.push_back(firsts.back() +
                     (population.grid.size() + Batch::kCapacity - 1) / Batch::kCapacity);
  }
  StepOutput output;
  std::mutex output_mutex;
  const auto step_batches = [&](size_t number, size_t end) {
    for (uint32_t population = 0; number < end; ++population) {
      if (number >= firsts[population + 1]) continue;
      AgentGrid& grid = state.populations[population].grid;
      Batch batch(state, population);
      for (; number < std::min(end, firsts[population + 1]); ++number) {
        batch.first = (number - firsts[population]) * Batch::kCapacity;
        batch.size = std::min(Batch::kCapacity, grid.size() - batch.first);
        stopIfAbandoned(batch.abandon);
        stepBatch(batch, grid.back(), actions);
      }
      if (batch.claims.empty() && batch.interventions.empty()) continue;
      const std::scoped_lock lock(output_mutex);
      output.claims.insert(output.claims.end(), batch.claims.begin(), batch.claims.end());
      addUp(output.interventions, batch.interventions);
    }
  };
  inParallel(firsts.back(), state.count() > Batch::kCapacity ? 1 : firsts.back(), step_batches);
  return output;
}

// The only part of a step that changes the state.
void finishTick(WorldState& state, StepOutput output, std::shared_ptr<const Agents> present) {
  remember(state, std::move(present));
  for (Population& population : state.populations) population.grid.swapBuffers();
  ++state.progress.tick;
  addUp(state.progress.interventions, output.interventions);
  settle(state, std::move(output.claims));
  ageScenery(state);
  releaseFromSources(state);
  assignSlots(state);
}

// Within a few megabytes and a fraction of a second, as nearly every tick does.
bool finishesQuickly(WorldState& state, const StepOutput& output) {
  constexpr size_t kMostSettled = 20'000, kMostSlots = 2000;
  return prepareToSettle(state, output.claims.size()) <= kMostSettled &&
         (state.count() <= kMostSlots || agentsWithoutSlots(state) <= kMostSlots);
}

}  // namespace

void step(WorldState& state, const Actions* actions) {
  state.sort();
  gatherReports(state);
  StepOutput output = stepPopulations(state, actions);
  std::shared_ptr<const Agents> present = presentOf(state);
  const auto finish = [&] { finishTick(state, std::move(output), std::move(present)); };
  if (!finishesQuickly(state, output)) return allOrNothing(state, finish);
  stopIfAbandoned();
  const AbandonScope to_the_end(nullptr);
  finish();
}

LawPasses lawOf(const Batch& batch) {
  constexpr std::array kLaws{reynoldsLaw, linearLaw,     vicsekLaw,
                             couzinLaw,   pedestrianLaw, neuralLaw};  // in the order of Law
  return kLaws[static_cast<size_t>(batch.params.law)](batch.state);
}

std::span<const Behaviour> behaviours() { return kBehaviours; }

}  // namespace flockd
