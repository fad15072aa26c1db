#pragma once

#include <chrono>
#include <deque>
#include <optional>

#include "engine/server/journalled_run.h"
#include "engine/server/mailbox.h"
#include "engine/server/publisher.h"
#include "engine/server/status_counters.h"

namespace flockd {

void logWarningsOf(const Run& run);

// Decides when a step is due and takes it: at the run's rate, or for a `step` command.
class Stepper {
 public:
  using Clock = std::chrono::steady_clock;

  Stepper(JournalledRun& run, Mailbox& mailbox, StatusCounters& counters, Publisher& publisher);

  Clock::time_point nextStepTime() const;
  void step();

  // Applies a command that takes a step of its own, and leaves the run paused.
  Json stepBy(const QueuedCommand& queued);

  // Queues the steps of a `step` command. It is answered once finishedJob() gives it.
  void addJob(QueuedCommand queued, uint64_t steps);
  const QueuedCommand* finishedJob() const;  // the oldest job, or null if it has steps left
  void removeFinishedJob() { jobs_.pop_front(); }

  // Refuses every unfinished `step` command, and names the command that caused it.
  void interruptJobs(std::string_view cause);

  void setPace(std::optional<double> rate, std::optional<bool> paused);

  // Pauses the run because of an error, which `status` then reports.
  void halt(const std::string& code, const std::string& reason);

  void resetStepAllowance() { step_allowance_ = Mailbox::kGracePeriod; }

  // Updates what `status` reports of the run.
  void reportState();

 private:
  // A `step` command that is not finished.
  struct Job {
    QueuedCommand queued;
    uint64_t steps_left;
  };

  bool tryStep(Clock::time_point start);
  void clearHalt();

  JournalledRun& run_;
  Mailbox& mailbox_;
  StatusCounters& counters_;
  Publisher& publisher_;
  std::deque<Job> jobs_;
  Clock::time_point tick_due_ = Clock::now();
  Clock::time_point warned_at_;

  // How long a step is safe from commands that are not urgent. It doubles each time that a step is
  // abandoned, so that a stream of commands cannot starve a slow run.
  Clock::duration step_allowance_ = Mailbox::kGracePeriod;
  bool is_halted_ = false;
};

}  // namespace flockd
