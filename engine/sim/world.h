#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/sim/agents.h"
#include "engine/sim/execution.h"
#include "engine/sim/settings.h"

namespace flockd {

// Equal inputs give equal bits within one model version.
constexpr int kModelVersion = 1;

// The simulation. One thread at a time may use a world, its const methods included.
class World {
 public:
  // Makes one tick. If `abandon` turns true meanwhile, it returns false and nothing has changed.
  bool step(const std::atomic<bool>* abandon = nullptr);

  uint64_t tick() const;
  size_t count() const;
  const Settings& settings() const;
  Space space() const { return settings().space(); }
  Simd simd() const;

  // Every agent, with no copy, in one or more tables of no set order.
  // They are good until the next call of a method that steps, changes or measures.
  std::vector<const Agents*> tables() const;

  // A copy, in id order.
  Agents agents() const;

  uint64_t hash() const;
};

}  // namespace flockd
