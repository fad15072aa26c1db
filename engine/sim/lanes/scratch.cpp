#include "engine/sim/lanes/scratch.h"

#include "engine/sim/lanes/batch.h"

namespace flockd {

Scratch& Scratch::ofThisThread() {
  // Enough for any step of a small world.
  constexpr size_t kRoom = 512;
  thread_local Scratch scratch = [] {
    Scratch fresh;
    const auto reserve = [](auto&... lists) { (lists.reserve(kRoom), ...); };
    reserve(fresh.output.claims, fresh.near_solids, fresh.near_goals, fresh.search.runs,
            fresh.search.windows, fresh.search.hints, fresh.search.shortlist, fresh.safety.contacts,
            fresh.safety.planes);
    return fresh;
  }();
  return scratch;
}

float* Scratch::ruleRegisters() {
  registers.resize(kMostRegisters * Batch::kPaddedCapacity, 0);
  return registers.data();
}

}  // namespace flockd
