#include "engine/sim/step.h"

#include <mutex>

#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion.h"
#include "engine/sim/settle.h"

namespace flockd {
namespace {

constexpr std::array kBehaviours{
    Behaviour{"chase", chasePrey},          Behaviour{"flee", fleePredators},
    Behaviour{"attractor", feelAttractors}, Behaviour{"food", seekFood},
    Behaviour{"home", returnHome},          Behaviour{"direction", holdCourse},
    Behaviour{"party", stayWithParty},      Behaviour{"goal", followRoute},
    Behaviour{"obstacle", avoidObstacles},  Behaviour{"boundary", pushFromSoftWalls},
};

// Reads the front buffers, and writes the batch's own rows of the back one.
void stepBatch(Batch& batch, Agents& back) {
  const LawPasses law = lawOf(batch);
  noticeSolids(batch);
  law.perceive(batch);
  law.decide(batch);
  for (const Behaviour& behaviour : kBehaviours) behaviour.apply(batch);
  turnByNoise(batch);
  walk(batch);
  limitMotion(batch);
  move(batch, back);
  stopAtSolids(batch, back);
  claimArrivals(batch, back);
}

std::vector<Claim> stepPopulations(Scene& scene, const std::atomic<bool>* abandon) {
  std::vector<Claim> claims;
  std::mutex claims_mutex;
  for (uint32_t population = 0; population < scene.populations.size(); ++population) {
    Crowd& crowd = scene.populations[population].crowd;
    inParallel((crowd.size() + Batch::kCapacity - 1) / Batch::kCapacity, 1,
               [&](size_t begin, size_t end) {
                 Batch batch(scene, population, abandon);
                 for (size_t number = begin; number < end && !batch.abandoned(); ++number) {
                   batch.first = number * Batch::kCapacity;
                   batch.size = std::min(Batch::kCapacity, crowd.size() - batch.first);
                   stepBatch(batch, crowd.back());
                 }
                 if (batch.claims.empty()) return;
                 const std::scoped_lock lock(claims_mutex);
                 claims.insert(claims.end(), batch.claims.begin(), batch.claims.end());
               });
  }
  return claims;
}

}  // namespace

bool step(Scene& scene, const std::atomic<bool>* abandon) {
  scene.sort();
  std::vector<Claim> claims = stepPopulations(scene, abandon);
  if (abandon != nullptr && *abandon) return false;
  for (Population& population : scene.populations) population.crowd.swapBuffers();
  ++scene.progress.tick;
  settle(scene, std::move(claims));
  ageScenery(scene);
  releaseFromSources(scene);
  return true;
}

LawPasses lawOf(const Batch& batch) {
  constexpr std::array kLaws{reynoldsLaw, linearLaw, vicsekLaw, couzinLaw,
                             pedestrianLaw};  // in the order of Law
  return kLaws[static_cast<size_t>(batch.profile.law)](batch.scene);
}

std::span<const Behaviour> behaviours() { return kBehaviours; }

}  // namespace flockd
