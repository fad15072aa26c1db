#pragma once

#include <functional>

#include "engine/server/stepper.h"

namespace flockd {

// The main loop of the only thread that touches the world: it takes a step if one is due,
// publishes, and executes the commands that are waiting.
class SteppingLoop {
 public:
  SteppingLoop(RunAt start, Mailbox& mailbox, Vitals& vitals, Publisher& publisher, Keeper* keeper);

  // Returns after `shutdown`.
  void run();

 private:
  using Clock = Stepper::Clock;
  class Host;

  void serveCommands();
  void serve(Errand errand);
  Json execute(const Errand& errand);
  Json applyToRun(const Errand& errand);
  void changePace(Errand errand, const PaceChange& change);
  void announcePaceCommand(const Json& command);
  void answerFinishedJobs();

  // Replies with the result of `work`, or with its error. A save that has started replies later.
  void answer(const Errand& errand, const std::function<Json()>& work);

  JournalledRun run_;
  Mailbox& mailbox_;
  Publisher& publisher_;
  Stepper stepper_;
  bool has_served_ = false, stopping_ = false;
};

}  // namespace flockd
