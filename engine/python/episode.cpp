#include "engine/python/episode.h"

#include <algorithm>
#include <numeric>

#include "common/error.h"
#include "engine/control/learners.h"
#include "engine/sim/execution/random_streams.h"

namespace flockd {
namespace {

// From a tick that no run reaches. It has 53 bits, so that any JSON reader keeps it whole.
uint64_t seedAfter(uint64_t seed) {
  Random random = randomFor(seed, Purpose::kPlacement, UINT64_MAX, 0);
  const uint64_t high = random.bits();
  return (high << 32 | random.bits()) >> 11;
}

AgentSelection learnersOf(const World& world) {
  std::vector<uint32_t> ids;
  for (const uint32_t species : learningSpecies(world.settings()))
    std::ranges::copy(idsOfTeam(world, species), std::back_inserter(ids));
  return AgentSelection(ids);
}

}  // namespace

Episode::Episode(Run run)
    : run_(std::move(run)),
      learners_(learnersOf(run_.world())),
      width_(featureWidthOf(run_.world(), learningSpecies(run_.world().settings()))),
      standings_(learners_.size()) {}

void Episode::restart(uint64_t seed, const Outcome& outcome) {
  run_.reset(seed);
  AgentSelection learners = learnersOf(run_.world());
  if (learners.size() != learners_.size())
    throw InputError("bad_value", "the number of agents that learn must be the same for each seed");
  learners_ = std::move(learners);
  steps_ = 0;
  std::ranges::fill(outcome.rewards, 0);
}

void Episode::step(Actions::Kind kind, std::span<const float> values, const Outcome& outcome) {
  if (has_ended_) return restart(seedAfter(run_.world().seed()), outcome);
  if (values.size() != learners_.size() * run_.world().space().dimensions())
    throw InputError("bad_value", "a task may not change its world between 2-D and 3-D");
  const Actions actions{learners_, kind, values, outcome.rewards};
  run_.step(&actions);
  run_.forgetTurns();
  ++steps_;
}

void Episode::observe(const Outcome& outcome) {
  const World& world = run_.world();
  world.observe(learners_, {width_, outcome.observations, standings_});
  outcome.is_terminated = steps_ > 0 && std::ranges::count(standings_, Standing::kUnderWay) == 0;
  outcome.is_truncated = !outcome.is_terminated && steps_ >= world.settings().episode_ticks;
  for (size_t i = 0; i < standings_.size(); ++i) {
    outcome.terminated[i] = outcome.is_terminated || standings_[i] == Standing::kGone;
    outcome.truncated[i] = outcome.is_truncated && !outcome.terminated[i];
  }
  outcome.reward = std::accumulate(outcome.rewards.begin(), outcome.rewards.end(), 0.0);
  outcome.tick = world.tick();
  outcome.seed = world.seed();
  has_ended_ = outcome.is_terminated || outcome.is_truncated;
}

}  // namespace flockd
