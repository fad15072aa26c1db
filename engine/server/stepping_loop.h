#pragma once

#include <functional>

#include "engine/server/stepper.h"

namespace flockd {

// The main loop of the only thread that touches the world: it takes a step if one is due,
// publishes, and executes the commands that are waiting.
class SteppingLoop {
 public:
  SteppingLoop(PositionedRun start, Mailbox& mailbox, StatusCounters& counters,
               Publisher& publisher, RunStore* store);

  // Returns after `shutdown`.
  void run();

 private:
  using Clock = Stepper::Clock;
  class Host;

  void serveCommands();
  void serve(QueuedCommand queued);
  Json execute(const QueuedCommand& queued);
  Json applyToRun(const QueuedCommand& queued);
  void changePace(QueuedCommand queued, const PaceChange& change);
  void announcePaceCommand(const Json& command);
  void answerFinishedJobs();

  // Replies with the result of `work`, or with its error. A save that has started replies later.
  void answer(const QueuedCommand& queued, const std::function<Json()>& work);

  JournalledRun run_;
  Mailbox& mailbox_;
  Publisher& publisher_;
  Stepper stepper_;
  bool has_served_ = false, stopping_ = false;
};

}  // namespace flockd
