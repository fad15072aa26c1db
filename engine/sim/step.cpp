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
void stepBatch(Batch& batch, Agents& back, const Orders* orders) {
  const LawPasses law = lawOf(batch);
  noticeSolids(batch);
  law.perceive(batch);
  law.decide(batch);
  for (const Behaviour& behaviour : kBehaviours) behaviour.apply(batch);
  turnByNoise(batch);
  walk(batch);
  if (orders != nullptr) obey(batch, *orders);
  limitMotion(batch);
  followWithBody(batch);
  move(batch, back);
  batch.scene.fence ? keepSafe(batch, back) : stopAtSolids(batch, back);
  claimArrivals(batch, back);
}

// What the batches leave to be settled.
struct Deeds {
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
Deeds stepPopulations(Scene& scene, const Orders* orders) {
  std::vector<size_t> firsts{0};
  for (const Population& population : scene.populations) {
    firsts.push_back(firsts.back() +
                     (population.crowd.size() + Batch::kCapacity - 1) / Batch::kCapacity);
  }
  Deeds deeds;
  std::mutex deeds_mutex;
  const auto step_batches = [&](size_t number, size_t end) {
    for (uint32_t population = 0; number < end; ++population) {
      if (number >= firsts[population + 1]) continue;
      Crowd& crowd = scene.populations[population].crowd;
      Batch batch(scene, population);
      for (; number < std::min(end, firsts[population + 1]); ++number) {
        batch.first = (number - firsts[population]) * Batch::kCapacity;
        batch.size = std::min(Batch::kCapacity, crowd.size() - batch.first);
        stopIfAbandoned(batch.abandon);
        stepBatch(batch, crowd.back(), orders);
      }
      if (batch.claims.empty() && batch.interventions.empty()) continue;
      const std::scoped_lock lock(deeds_mutex);
      deeds.claims.insert(deeds.claims.end(), batch.claims.begin(), batch.claims.end());
      addUp(deeds.interventions, batch.interventions);
    }
  };
  inParallel(firsts.back(), scene.count() > Batch::kCapacity ? 1 : firsts.back(), step_batches);
  return deeds;
}

// The only part of a step that changes the state.
void finishTick(Scene& scene, Deeds deeds, std::shared_ptr<const Agents> present) {
  remember(scene, std::move(present));
  for (Population& population : scene.populations) population.crowd.swapBuffers();
  ++scene.progress.tick;
  addUp(scene.progress.interventions, deeds.interventions);
  settle(scene, std::move(deeds.claims));
  ageScenery(scene);
  releaseFromSources(scene);
  assignSlots(scene);
}

// Within a few megabytes and a fraction of a second, as nearly every tick does.
bool finishesQuickly(Scene& scene, const Deeds& deeds) {
  constexpr size_t kMostSettled = 20'000, kMostSlots = 2000;
  return prepareToSettle(scene, deeds.claims.size()) <= kMostSettled &&
         (scene.count() <= kMostSlots || agentsWithoutSlots(scene) <= kMostSlots);
}

}  // namespace

void step(Scene& scene, const Orders* orders) {
  scene.sort();
  gatherReports(scene);
  Deeds deeds = stepPopulations(scene, orders);
  std::shared_ptr<const Agents> present = presentOf(scene);
  const auto finish = [&] { finishTick(scene, std::move(deeds), std::move(present)); };
  if (!finishesQuickly(scene, deeds)) return allOrNothing(scene, finish);
  stopIfAbandoned();
  const AbandonScope to_the_end(nullptr);
  finish();
}

LawPasses lawOf(const Batch& batch) {
  constexpr std::array kLaws{reynoldsLaw, linearLaw,     vicsekLaw,
                             couzinLaw,   pedestrianLaw, neuralLaw};  // in the order of Law
  return kLaws[static_cast<size_t>(batch.profile.law)](batch.scene);
}

std::span<const Behaviour> behaviours() { return kBehaviours; }

}  // namespace flockd
