#include "engine/server/status_counters.h"

#include <algorithm>
#include <numeric>

#include "common/json.h"
#include "common/limits.h"
#include "engine/store/run_store.h"
#include "protocol/percentiles.h"

namespace flockd {
namespace {

using Seconds = std::chrono::duration<double>;

}  // namespace

void StatusCounters::noteState(const RunPosition& position, size_t count,
                               const HistoryReach& reach) {
  const std::lock_guard lock(mutex_);
  position_ = position;
  count_ = count;
  reach_ = reach;
}

void StatusCounters::noteStep(Clock::time_point start, Clock::time_point end, bool late) {
  const std::lock_guard lock(mutex_);
  if (steps_.size() == kStepsRemembered) steps_.pop_front();
  steps_.push_back({end, 1000 * Seconds(end - start).count()});
  if (late) ++late_ticks_;
}

void StatusCounters::noteStarted(const RunStore* store) {
  const std::lock_guard lock(mutex_);
  is_starting_ = false;
  store_ = store;
}

void StatusCounters::notePauseReason(std::string reason) {
  const std::lock_guard lock(mutex_);
  pause_reason_ = std::move(reason);
}

uint64_t StatusCounters::tick() const {
  const std::lock_guard lock(mutex_);
  return position_.tick;
}

// The rate over the last second, or over the last two steps if they take longer. It falls while no
// step finishes.
double StatusCounters::tickRate() const {
  const Clock::time_point now = Clock::now();
  const bool at_rest = position_.paused != 0 && !steps_.empty() &&
                       now - steps_.back().end > std::chrono::milliseconds(100);
  if (steps_.size() < 2 || at_rest) return 0;
  const auto recent =
      std::ranges::lower_bound(steps_, now - std::chrono::seconds(1), {}, &Step::end);
  const auto first = std::min(recent, steps_.end() - 2);
  const Seconds span = std::max(steps_.back().end - first->end, now - (first + 1)->end);
  return static_cast<double>(steps_.end() - first - 1) / span.count();
}

// The mean over the last fifth of a second in which there were steps.
double StatusCounters::recentStepTime() const {
  if (steps_.empty()) return 0;
  const Clock::time_point since = steps_.back().end - std::chrono::milliseconds(200);
  const auto first = std::ranges::lower_bound(steps_, since, {}, &Step::end);
  const auto add = [](double sum, const Step& step) { return sum + step.milliseconds; };
  return std::accumulate(first, steps_.end(), 0.0, add) / static_cast<double>(steps_.end() - first);
}

Json StatusCounters::report() const {
  std::unique_lock lock(mutex_);
  Json report = {{"tick", position_.tick},    {"count", count_},
                 {"device", device_},         {"paused", position_.paused != 0},
                 {"rate", position_.rate},    {"tick_rate", tickRate()},
                 {"late_ticks", late_ticks_}, {"recent_step_ms", recentStepTime()}};
  addTo(report, reach_);
  if (is_starting_) report["starting"] = true;
  if (!pause_reason_.empty()) report["pause_reason"] = pause_reason_;
  const RunStore* store = store_;
  std::vector<double> step_times;
  for (const Step& step : steps_) step_times.push_back(step.milliseconds);
  lock.unlock();
  if (store != nullptr) report.update(store->status());
  report["step_ms"] = percentilesOf(std::move(step_times));
  report["memory_bytes"] = residentBytes();
  report["uptime_seconds"] = Seconds(Clock::now() - started_).count();
  return report;
}

}  // namespace flockd
