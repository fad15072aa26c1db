#include "engine/server/stepping_loop.h"

#include <fmt/core.h>

#include "common/error.h"
#include "engine/control/daemon_commands.h"
#include "engine/server/client_limits.h"
#include "engine/server/memory_reserve.h"
#include "engine/server/state_encoder.h"
#include "engine/sim/execution/abandon.h"
#include "protocol/snapshot.h"

namespace flockd {
namespace {

// Commands delay a step that is due for no longer than this.
constexpr std::chrono::milliseconds kTimeForCommands{5};

constexpr const char* kNoMemory = "the process has run out of memory";

}  // namespace

class SteppingLoop::Host : public RunHost {
 public:
  Host(SteppingLoop& loop, const QueuedCommand& queued) : loop_(loop), queued_(queued) {}

  void startSave(const std::string& name, bool overwrite) override {
    const auto done = [&mailbox = loop_.mailbox_, client = queued_.client,
                       tick = loop_.run_.position().tick](const std::exception_ptr& failure) {
      mailbox.answer(client, failure ? errorReply(failure) : Json{{"ok", true}, {"tick", tick}});
    };
    loop_.run_.save(name, overwrite, done);
  }

  Json load(const std::string& name) override {
    const AbandonScope scope(loop_.mailbox_.beginCommand(queued_.client));
    Json reply = loop_.run_.load(name);
    loop_.publisher_.afterCommand(loop_.run_.run(), queued_.command, /*changed_world=*/true);
    return reply;
  }

  Json snapshot() override { return snapshotReply(loop_.run_.run().world()); }

 private:
  SteppingLoop& loop_;
  const QueuedCommand& queued_;
};

SteppingLoop::SteppingLoop(PositionedRun start, Mailbox& mailbox, StatusCounters& counters,
                           Publisher& publisher, RunStore* store)
    : run_(std::move(start), store),
      mailbox_(mailbox),
      publisher_(publisher),
      stepper_(run_, mailbox, counters, publisher) {
  stepper_.reportState();
  counters.noteStarted(store);
}

void SteppingLoop::run() {
  while (!stopping_) {
    try {
      if (hasAllocationFailed()) stepper_.halt("limit", kNoMemory);
      if (Clock::now() >= stepper_.nextStepTime()) stepper_.step();
      answerFinishedJobs();
      publisher_.publishDue(run_.run(), run_.isPaused(), stepper_.nextStepTime());
      run_.maintain();
    } catch (const std::bad_alloc&) {
      stepper_.halt("limit", kNoMemory);
    }
    serveCommands();
  }
}

void SteppingLoop::serveCommands() {
  if (std::exchange(has_served_, false) && stepper_.nextStepTime() == Clock::time_point::max())
    mailbox_.spinWait();
  const Clock::time_point leave = Clock::now() + kTimeForCommands;
  Clock::time_point wake =
      std::min(stepper_.nextStepTime(), Clock::now() + Publisher::kLongestPollInterval);
  while (std::optional<QueuedCommand> queued = mailbox_.take(std::exchange(wake, {}))) {
    serve(std::move(*queued));
    has_served_ = true;
    if (stopping_ || Clock::now() > leave) return;
  }
}

void SteppingLoop::serve(QueuedCommand queued) {
  if (queued.scheduling() == Scheduling::kImmediate) return mailbox_.answer(queued.client, {});
  if (queued.unread_bytes && *queued.unread_bytes >= clientLimits().unread_bytes) {
    return mailbox_.answer(
        queued.client, errorReply("busy", "clients have left too many bytes of replies unread"));
  }
  const bool is_urgent = queued.scheduling() == Scheduling::kUrgent;
  if (is_urgent) stepper_.resetStepAllowance();
  if (const auto* handler = std::get_if<PaceHandler>(&queued.spec->handler)) {
    const PaceChange change = (*handler)(queued.command);
    return changePace(std::move(queued), change);
  }
  answer(queued, [&] {
    Json reply = execute(queued);
    if (is_urgent) stepper_.interruptJobs(queued.spec->name);
    return reply;
  });
}

Json SteppingLoop::execute(const QueuedCommand& queued) {
  const auto* handler = std::get_if<HostHandler>(&queued.spec->handler);
  if (handler == nullptr) return applyToRun(queued);
  Host host(*this, queued);
  return (*handler)(host, queued.command);
}

Json SteppingLoop::applyToRun(const QueuedCommand& queued) {
  const AbandonScope scope(mailbox_.beginCommand(queued.client));
  if (queued.spec->takes_step) return stepper_.stepBy(queued);
  Json reply = run_.apply(*queued.spec, queued.command);
  if (queued.spec->changes_world)
    publisher_.afterCommand(run_.run(), queued.command, /*changed_world=*/true);
  return reply;
}

void SteppingLoop::changePace(QueuedCommand queued, const PaceChange& change) {
  if (change.steps) {
    stepper_.addJob(std::move(queued), *change.steps);
    return answerFinishedJobs();
  }
  answer(queued, [&] {
    stepper_.setPace(change.rate, change.paused);
    if (change.paused.has_value() || change.shuts_down) stepper_.interruptJobs(queued.spec->name);
    stopping_ = change.shuts_down;
    announcePaceCommand(queued.command);
    if (stopping_) run_.close();
    return Json::object();
  });
}

void SteppingLoop::announcePaceCommand(const Json& command) {
  publisher_.afterCommand(run_.run(), command, /*changed_world=*/false);
  run_.recordPaceCommand(command);
}

void SteppingLoop::answerFinishedJobs() {
  while (const QueuedCommand* queued = stepper_.finishedJob()) {
    answer(*queued, [&] {
      announcePaceCommand(queued->command);
      return Json::object();
    });
    stepper_.removeFinishedJob();
  }
}

void SteppingLoop::answer(const QueuedCommand& queued, const std::function<Json()>& work) {
  Json reply;
  try {
    reply = work();
    if (queued.scheduling() == Scheduling::kSaving) return;
    reply["ok"] = true;
    reply["tick"] = run_.position().tick;
  } catch (const std::exception&) {
    reply = errorReply(std::current_exception());
  }
  stepper_.reportState();  // before the client can ask for `status`
  mailbox_.answer(queued.client, std::move(reply));
}

}  // namespace flockd
