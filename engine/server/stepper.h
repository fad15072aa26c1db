#pragma once

#include <chrono>
#include <deque>

#include "engine/server/mailbox.h"
#include "engine/server/publisher.h"
#include "engine/server/vitals.h"
#include "engine/store/keeper.h"
#include "engine/store/replay.h"

namespace flockd {

void logWarningsOf(const Run& run);

// The only thread that touches the world: commands, then a step, then the streams.
class Stepper {
 public:
  Stepper(RunAt start, Mailbox& mailbox, Vitals& vitals, Publisher& publisher, Keeper* keeper);

  // Returns after `shutdown`.
  void run();

 private:
  using Clock = std::chrono::steady_clock;

  // A `step` command that is not finished.
  struct Job {
    Errand errand;
    uint64_t steps_left;
  };

  void serveCommands();
  void serve(Errand errand);
  Json perform(const Errand& errand);
  Json change(const Json& command);
  void record(const Json& command, const std::function<void()>& apply);
  void recordParts(const EntryParts& parts, const std::function<void()>& apply);
  Json act(const Json& command);
  Json load(const std::string& name);
  Json setPace(const Json& command);
  void save(const Errand& errand);
  void keepAfterTheFact(const Json& command);

  bool isRunning() const { return now_.paused == 0; }
  Clock::time_point nextStepTime() const;
  void step();
  bool tryStep(Clock::time_point start);
  void halt(const std::string& code, const std::string& reason);
  void clearHalt();
  void finishJobs();
  void interruptJobs(std::string_view cause);

  const Moment& moment();
  void answer(const Errand& errand, const std::function<Json()>& work);
  Keeper& requireKeeper() const;

  Run run_;
  Moment now_;
  Mailbox& mailbox_;
  Vitals& vitals_;
  Publisher& publisher_;
  Keeper* keeper_;  // null with no run folder
  std::deque<Job> jobs_;
  Clock::time_point tick_due_ = Clock::now();
  Clock::time_point warned_at_;

  // How long a step is safe from commands that are not urgent. It doubles each time that one is
  // given up, so that no stream of commands can keep a slow run from going on.
  Clock::duration step_allowance_ = Mailbox::kGrace;
  bool has_served_ = false, is_halted_ = false, stopping_ = false;
};

}  // namespace flockd
