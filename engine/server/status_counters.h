#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <mutex>

#include "common/json_fwd.h"
#include "engine/control/history.h"
#include "engine/store/journal.h"

namespace flockd {

class RunStore;

// The figures that the stepping thread records for `status`, so that the reply never waits for a
// step.
class StatusCounters {
 public:
  using Clock = std::chrono::steady_clock;

  explicit StatusCounters(std::string device) : device_(std::move(device)) {}

  void noteState(const RunPosition& position, size_t count, const HistoryReach& reach = {});
  void noteStep(Clock::time_point start, Clock::time_point end, bool late);

  // Call this once the run is ready. Its store, if any, must outlive all calls of report().
  void noteStarted(const RunStore* store);

  // Why the daemon has paused the run by itself; empty if it has not.
  void notePauseReason(std::string reason);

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

  const std::string device_;
  const Clock::time_point started_ = Clock::now();
  mutable std::mutex mutex_;
  RunPosition position_;
  size_t count_ = 0;
  HistoryReach reach_;
  bool is_starting_ = true;
  const RunStore* store_ = nullptr;
  std::string pause_reason_;
  uint64_t late_ticks_ = 0;
  std::deque<Step> steps_;
};

}  // namespace flockd
