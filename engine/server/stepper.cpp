#include "engine/server/stepper.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/log.h"
#include "engine/server/memory_reserve.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

// A run that falls further behind its rate than this does not try to catch up.
constexpr std::chrono::milliseconds kLongestCatchUp{100};

std::chrono::nanoseconds periodOf(double rate) {
  constexpr double kLongestSeconds = 1e9;
  return std::chrono::nanoseconds(
      rate > 0 ? static_cast<int64_t>(1e9 * std::min(1 / rate, kLongestSeconds)) : 0);
}

}  // namespace

void logWarningsOf(const Run& run) {
  for (const std::string& warning : run.warnings()) logWarning(warning);
}

Stepper::Stepper(JournalledRun& run, Mailbox& mailbox, StatusCounters& counters,
                 Publisher& publisher)
    : run_(run), mailbox_(mailbox), counters_(counters), publisher_(publisher) {}

Stepper::Clock::time_point Stepper::nextStepTime() const {
  if (!jobs_.empty()) return {};
  return run_.isPaused() ? Clock::time_point::max() : tick_due_;
}

void Stepper::step() {
  const Clock::time_point start = Clock::now();
  if (!tryStep(start)) return;
  if (!jobs_.empty()) --jobs_.front().steps_left;
  clearHalt();
  resetStepAllowance();
  const Clock::time_point end = Clock::now();
  const bool paced = !run_.isPaused() && run_.rate() > 0;
  const auto period = periodOf(run_.rate());
  counters_.noteStep(start, end, paced && end > tick_due_ + period);
  reportState();
  tick_due_ = paced ? std::max(tick_due_ + period, end - kLongestCatchUp) : end;
  if (!run_.run().warnings().empty() && end - warned_at_ > std::chrono::seconds(1)) {
    logWarningsOf(run_.run());  // at most once a second
    warned_at_ = end;
  }
  publisher_.afterStep(run_.run(), paced ? run_.rate() : 0);
}

// If it returns false, the run is still at the same tick.
bool Stepper::tryStep(Clock::time_point start) {
  const std::atomic<bool>* abandon = mailbox_.beginStep(start + step_allowance_);
  if (!refillMemoryReserve()) throw std::bad_alloc();
  try {
    if (unlessAbandoned(abandon, [&] { run_.step(); })) return true;
    step_allowance_ = std::min<Clock::duration>(2 * step_allowance_, std::chrono::hours(24));
  } catch (const InputError& error) {
    halt(error.code(), error.what());
  }
  return false;
}

// The tick is part of the command, so the journal counts no step for it. The command is not
// published as an event, because there would be one for every tick.
Json Stepper::stepBy(const QueuedCommand& queued) {
  const Clock::time_point start = Clock::now();
  const bool was_paused = run_.isPaused();
  run_.setPaused(true);
  try {
    Json reply = run_.apply(*queued.spec, queued.command);
    clearHalt();
    counters_.noteStep(start, Clock::now(), false);
    publisher_.afterStep(run_.run(), 0);
    return reply;
  } catch (...) {
    run_.setPaused(was_paused);
    throw;
  }
}

void Stepper::addJob(QueuedCommand queued, uint64_t steps) {
  run_.setPaused(true);
  jobs_.push_back({std::move(queued), steps});
  reportState();
}

const QueuedCommand* Stepper::finishedJob() const {
  return !jobs_.empty() && jobs_.front().steps_left == 0 ? &jobs_.front().queued : nullptr;
}

void Stepper::interruptJobs(std::string_view cause) {
  for (const Job& job : std::exchange(jobs_, {})) {
    const std::string message = fmt::format(
        "interrupted by '{}', with {} of the steps still to take", cause, job.steps_left);
    mailbox_.answer(job.queued.client, errorReply("interrupted", message));
  }
}

void Stepper::setPace(std::optional<double> rate, std::optional<bool> paused) {
  if (rate) run_.setRate(*rate);
  if (paused) run_.setPaused(*paused);
  if (!run_.isPaused()) clearHalt();
  const Clock::time_point now = Clock::now();
  tick_due_ = std::clamp(tick_due_, now, now + periodOf(run_.rate()));
}

void Stepper::halt(const std::string& code, const std::string& reason) {
  run_.setPaused(true);
  const std::string message = fmt::format("paused at tick {}: {}", run_.position().tick, reason);
  if (!std::exchange(is_halted_, true)) logWarning(message);
  counters_.notePauseReason(reason);
  reportState();
  for (const Job& job : std::exchange(jobs_, {}))
    mailbox_.answer(job.queued.client, errorReply(code, message));
}

void Stepper::clearHalt() {
  if (std::exchange(is_halted_, false)) counters_.notePauseReason("");
}

void Stepper::reportState() {
  counters_.noteState(run_.position(), run_.run().world().count(), run_.reach());
}

}  // namespace flockd
