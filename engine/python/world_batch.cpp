#include "engine/python/world_batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/json.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/state/model.h"
#include "engine/sim/state/prefetch.h"

namespace flockd {
namespace {

constexpr size_t kMostWorlds = 1'000'000;
constexpr size_t kAgentsForAThread = 128, kAgentsOfAQuickStep = 20'000;

void requireMemoryForCopies(const Episode& episode, size_t worlds) {
  constexpr uint64_t kRunBytes = 16 << 10, kOutputsKept = 4;
  const World& world = episode.run().world();
  const Footprint& footprint = world.model()->footprint;
  const uint64_t each = kRunBytes + 2 * bytesInMemory(episode.run().scenario()) +
                        footprint.bytesFor(world.count()) - footprint.bytesFor(0) +
                        kOutputsKept * episode.agents() * episode.width() * sizeof(float);
  requireMemory(worlds * each, worlds * world.count());
}

}  // namespace

WorldBatch::WorldBatch(const Run& run, size_t worlds, Actions::Kind control) : control_(control) {
  if (worlds < 1 || worlds > kMostWorlds)
    throw InputError("limit", fmt::format("there must be from 1 to {} worlds", kMostWorlds));
  Run start(run);
  start.reset(run.world().seed());  // so that all copies share the model that they start from
  const Episode first(std::move(start));
  requireMemoryForCopies(first, worlds);
  slots_.reserve(worlds);
  while (slots_.size() < worlds) {
    stopIfAbandoned();
    slots_.push_back({first});
  }
  const World& world = first.run().world();
  sizes_ = {worlds, first.agents(), first.width(), static_cast<size_t>(world.space().dimensions()),
            worlds * world.count() <= kAgentsOfAQuickStep};
}

void WorldBatch::beginRestart(std::span<const uint64_t> seeds) {
  seeds_.assign(seeds.begin(), seeds.end());
  is_in_step_ = false;
  for (Slot& slot : slots_) slot.phase = Phase::kDue;
}

void WorldBatch::beginStep(std::span<const float> actions) {
  if (!is_in_step_)
    throw InputError("needs_reset", "call reset() first, and after a step that was interrupted");
  actions_.assign(actions.begin(), actions.end());
  const auto wrong =
      std::ranges::find_if_not(actions_, [](float one) { return std::isfinite(one); });
  if (wrong != actions_.end()) {
    const size_t agent = (wrong - actions_.begin()) / sizes_.dimensions;
    throw InputError("bad_value",
                     fmt::format("the action of agent {} in world {} is {}", agent % sizes_.agents,
                                 agent / sizes_.agents, *wrong));
  }
  seeds_.clear();
  is_in_step_ = false;
}

void WorldBatch::finish(const Outcomes& outcomes) {
  inParallel(sizes_.worlds, 1 + kAgentsForAThread / sizes_.agents, [&](size_t begin, size_t end) {
    for (size_t world = begin; world < end; ++world) {
      for (int depth = 0; depth <= kPrefetchDepths; ++depth) {
        const size_t later = world + 1 + kPrefetchDepths - depth;
        if (later < end) slots_[later].episode.run().prefetch(depth);
      }
      finishWorld(world, outcomes);
    }
  });
  for (Slot& slot : slots_) slot.phase = Phase::kDue;
  is_in_step_ = true;
}

void WorldBatch::finishWorld(size_t world, const Outcomes& outcomes) {
  Slot& slot = slots_[world];
  const size_t count = sizes_.agents;
  const auto part_of = [&](auto all, size_t size) { return all.subspan(world * size, size); };
  const Outcome outcome{part_of(outcomes.observations, count * sizes_.width),
                        part_of(outcomes.rewards, count),
                        part_of(outcomes.terminated, count),
                        part_of(outcomes.truncated, count),
                        outcomes.reward[world],
                        outcomes.is_terminated[world],
                        outcomes.is_truncated[world],
                        outcomes.tick[world],
                        outcomes.seed[world]};
  if (slot.phase == Phase::kDue) {
    seeds_.empty() ? slot.episode.step(
                         control_, part_of(std::span(actions_), count * sizes_.dimensions), outcome)
                   : slot.episode.restart(seeds_[world], outcome);
    slot.phase = Phase::kAdvanced;
  }
  if (slot.phase == Phase::kObserved) return;
  slot.episode.observe(outcome);
  if (slot.recorder) slot.recorder->add(slot.episode.run());
  slot.phase = Phase::kObserved;
}

const Run& WorldBatch::runOf(size_t world) const {
  if (world < sizes_.worlds) return slots_[world].episode.run();
  throw InputError("bad_value",
                   fmt::format("there is no world {}; they are 0 to {}", world, sizes_.worlds - 1));
}

void WorldBatch::record(size_t world, const std::string& path) {
  const Run& run = runOf(world);
  slots_[world].recorder = path.empty() ? nullptr : std::make_unique<TickRecorder>(path, run);
}

}  // namespace flockd
