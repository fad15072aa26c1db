#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <mutex>

#include "common/json_fwd.h"
#include "engine/store/journal.h"

namespace flockd {

// What the stepping thread leaves for `status`, so that the answer never waits for a step.
class Vitals {
 public:
  using Clock = std::chrono::steady_clock;

  void noteState(const Moment& moment, size_t count);
  void noteStep(Clock::time_point start, Clock::time_point end, bool late);

  uint64_t tick() const;
  Json report() const;

 private:
  static constexpr size_t kStepsRemembered = 1024;

  struct Step {
    Clock::time_point end;
    double milliseconds;
  };

  double tickRate() const;
  double recentStepTime() const;

  const Clock::time_point started_ = Clock::now();
  mutable std::mutex mutex_;
  Moment moment_;
  size_t count_ = 0;
  uint64_t late_ticks_ = 0;
  std::deque<Step> steps_;
};

}  // namespace flockd
