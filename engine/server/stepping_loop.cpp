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
  Host(SteppingLoop& loop, const Errand& errand) : loop_(loop), errand_(errand) {}

  void startSave(const std::string& name, bool overwrite) override {
    const auto done = [&mailbox = loop_.mailbox_, client = errand_.client,
                       tick = loop_.run_.moment().tick](const std::exception_ptr& failure) {
      mailbox.answer(client, failure ? refusal(failure) : Json{{"ok", true}, {"tick", tick}});
    };
    loop_.run_.save(name, overwrite, done);
  }

  Json load(const std::string& name) override {
    const AbandonScope scope(loop_.mailbox_.beginCommand(errand_.client));
    Json reply = loop_.run_.load(name);
    loop_.publisher_.afterCommand(loop_.run_.run(), errand_.command, /*changed_world=*/true);
    return reply;
  }

  Json snapshot() override {
    const World& world = loop_.run_.run().world();
    if (world.count() > kMaxAgentsInState) {
      throw InputError("limit",
                       fmt::format("a snapshot holds {} agents at most, not {}; use `save`",
                                   kMaxAgentsInState, world.count()));
    }
    const flatbuffers::DetachedBuffer state = encodeState(world);
    Json reply;
    reply["snapshot"] = Json::binary(std::vector(state.data(), state.data() + state.size()));
    return reply;
  }

 private:
  SteppingLoop& loop_;
  const Errand& errand_;
};

SteppingLoop::SteppingLoop(RunAt start, Mailbox& mailbox, Vitals& vitals, Publisher& publisher,
                           Keeper* keeper)
    : run_(std::move(start), keeper),
      mailbox_(mailbox),
      publisher_(publisher),
      stepper_(run_, mailbox, vitals, publisher) {
  stepper_.reportState();
  vitals.noteStarted(keeper);
}

void SteppingLoop::run() {
  while (!stopping_) {
    try {
      if (hasAllocationFailed()) stepper_.halt("limit", kNoMemory);
      if (Clock::now() >= stepper_.nextStepTime()) stepper_.step();
      answerFinishedJobs();
      publisher_.publishDue(run_.run(), run_.isPaused(), stepper_.nextStepTime());
      run_.upkeep();
    } catch (const std::bad_alloc&) {
      stepper_.halt("limit", kNoMemory);
    }
    serveCommands();
  }
}

void SteppingLoop::serveCommands() {
  if (std::exchange(has_served_, false) && stepper_.nextStepTime() == Clock::time_point::max())
    mailbox_.linger();
  const Clock::time_point leave = Clock::now() + kTimeForCommands;
  Clock::time_point wake = std::min(stepper_.nextStepTime(), Clock::now() + Publisher::kPatience);
  while (std::optional<Errand> errand = mailbox_.take(std::exchange(wake, {}))) {
    serve(std::move(*errand));
    has_served_ = true;
    if (stopping_ || Clock::now() > leave) return;
  }
}

void SteppingLoop::serve(Errand errand) {
  if (errand.scheduling() == Scheduling::kImmediate) return mailbox_.answer(errand.client, {});
  if (errand.unread_bytes && *errand.unread_bytes >= clientLimits().unread_bytes) {
    return mailbox_.answer(errand.client,
                           refusal("busy", "clients have left too many bytes of replies unread"));
  }
  const bool is_urgent = errand.scheduling() == Scheduling::kUrgent;
  if (is_urgent) stepper_.resetStepAllowance();
  if (const auto* handler = std::get_if<PaceHandler>(&errand.spec->handler)) {
    const PaceChange change = (*handler)(errand.command);
    return changePace(std::move(errand), change);
  }
  answer(errand, [&] {
    Json reply = execute(errand);
    if (is_urgent) stepper_.interruptJobs(errand.spec->name);
    return reply;
  });
}

Json SteppingLoop::execute(const Errand& errand) {
  const auto* handler = std::get_if<HostHandler>(&errand.spec->handler);
  if (handler == nullptr) return applyToRun(errand);
  Host host(*this, errand);
  return (*handler)(host, errand.command);
}

Json SteppingLoop::applyToRun(const Errand& errand) {
  const AbandonScope scope(mailbox_.beginCommand(errand.client));
  if (errand.spec->takes_step) return stepper_.stepBy(errand);
  Json reply = run_.apply(*errand.spec, errand.command);
  if (errand.spec->changes_world)
    publisher_.afterCommand(run_.run(), errand.command, /*changed_world=*/true);
  return reply;
}

void SteppingLoop::changePace(Errand errand, const PaceChange& change) {
  if (change.steps) {
    stepper_.addJob(std::move(errand), *change.steps);
    return answerFinishedJobs();
  }
  answer(errand, [&] {
    stepper_.setPace(change.rate, change.paused);
    if (change.paused.has_value() || change.shuts_down) stepper_.interruptJobs(errand.spec->name);
    stopping_ = change.shuts_down;
    announcePaceCommand(errand.command);
    if (stopping_) run_.close();
    return Json::object();
  });
}

void SteppingLoop::announcePaceCommand(const Json& command) {
  publisher_.afterCommand(run_.run(), command, /*changed_world=*/false);
  run_.recordPaceCommand(command);
}

void SteppingLoop::answerFinishedJobs() {
  while (const Errand* errand = stepper_.finishedJob()) {
    answer(*errand, [&] {
      announcePaceCommand(errand->command);
      return Json::object();
    });
    stepper_.removeFinishedJob();
  }
}

void SteppingLoop::answer(const Errand& errand, const std::function<Json()>& work) {
  Json reply;
  try {
    reply = work();
    if (errand.scheduling() == Scheduling::kSaving) return;
    reply["ok"] = true;
    reply["tick"] = run_.moment().tick;
  } catch (const std::exception&) {
    reply = refusal(std::current_exception());
  }
  stepper_.reportState();  // before the client can ask for `status`
  mailbox_.answer(errand.client, std::move(reply));
}

}  // namespace flockd
