#include "engine/server/stepper.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/log.h"
#include "common/message.h"
#include "engine/scenario/named_files.h"
#include "engine/scenario/scenario.h"
#include "engine/server/client_limits.h"
#include "engine/server/memory_reserve.h"
#include "engine/server/state_encoder.h"
#include "engine/sim/execution/abandon.h"
#include "engine/store/upgrade.h"
#include "protocol/snapshot.h"

namespace flockd {
namespace {

// Commands hold up a step that is due for no longer than this.
constexpr std::chrono::milliseconds kTimeForCommands{5};

// Ticks that are later than this are given up, not caught up.
constexpr std::chrono::milliseconds kLongestCatchUp{100};

constexpr const char* kNoMemory = "the process has run out of memory";

std::chrono::nanoseconds periodOf(double rate) {
  constexpr double kLongestSeconds = 1e9;
  return std::chrono::nanoseconds(
      rate > 0 ? static_cast<int64_t>(1e9 * std::min(1 / rate, kLongestSeconds)) : 0);
}

Json snapshotOf(const World& world) {
  if (world.count() > kMaxAgentsInState) {
    throw InputError("limit", fmt::format("a snapshot holds {} agents at most, not {}; use `save`",
                                          kMaxAgentsInState, world.count()));
  }
  const flatbuffers::DetachedBuffer state = encodeState(world);
  Json reply;
  reply["snapshot"] = Json::binary(std::vector(state.data(), state.data() + state.size()));
  return reply;
}

}  // namespace

void logWarningsOf(const Run& run) {
  for (const std::string& warning : run.warnings()) logWarning(warning);
}

Stepper::Stepper(RunAt start, Mailbox& mailbox, Vitals& vitals, Publisher& publisher,
                 Keeper* keeper)
    : run_(std::move(start.run)),
      now_(start.moment),
      mailbox_(mailbox),
      vitals_(vitals),
      publisher_(publisher),
      keeper_(keeper) {
  vitals_.noteState(moment(), run_.world().count());
  vitals_.noteStarted(keeper);
}

void Stepper::run() {
  while (!stopping_) {
    try {
      if (hasAllocationFailed()) halt("limit", kNoMemory);
      if (Clock::now() >= nextStepTime()) step();
      publisher_.publishDue(run_, !isRunning(), nextStepTime());
      if (keeper_ != nullptr) keeper_->upkeep(run_, moment());
    } catch (const std::bad_alloc&) {
      halt("limit", kNoMemory);
    }
    serveCommands();
  }
}

Stepper::Clock::time_point Stepper::nextStepTime() const {
  if (!jobs_.empty()) return {};
  return isRunning() ? tick_due_ : Clock::time_point::max();
}

void Stepper::serveCommands() {
  if (std::exchange(has_served_, false) && nextStepTime() == Clock::time_point::max())
    mailbox_.linger();
  const Clock::time_point leave = Clock::now() + kTimeForCommands;
  Clock::time_point wake = std::min(nextStepTime(), Clock::now() + Publisher::kPatience);
  while (std::optional<Errand> errand = mailbox_.take(std::exchange(wake, {}))) {
    serve(std::move(*errand));
    has_served_ = true;
    if (stopping_ || Clock::now() > leave) return;
  }
}

void Stepper::serve(Errand errand) {
  const Handling handling = errand.handling;
  if (handling == Handling::kAtOnce) return mailbox_.answer(errand.client, {});
  if (errand.unread_bytes && *errand.unread_bytes >= clientLimits().unread_bytes) {
    return mailbox_.answer(errand.client,
                           refusal("busy", "clients have left too many bytes of replies unread"));
  }
  if (handling == Handling::kUrgent) step_allowance_ = Mailbox::kGrace;
  if (handling == Handling::kSaving) return save(errand);
  if (handling == Handling::kStepping) {
    now_.paused = 1;
    const auto steps = errand.command.value("n", uint64_t{1});
    jobs_.push_back({std::move(errand), steps});
    return finishJobs();
  }
  answer(errand, [&] {
    Json reply = perform(errand);
    if (handling == Handling::kUrgent) interruptJobs(errand.spec->name);
    return reply;
  });
}

Json Stepper::perform(const Errand& errand) {
  const std::string_view name = errand.spec->name;
  const Json& command = errand.command;
  if (name == "pause" || name == "resume" || name == "rate" || name == "shutdown") {
    return setPace(command);
  }
  if (name == "snapshot") return snapshotOf(run_.world());
  const AbandonScope scope(mailbox_.beginCommand(errand.client));
  if (!errand.spec->changes_world) return run_.apply(command);
  if (name == "act") return act(command);
  Json reply = name == "load" ? load(command.at("name")) : change(command);
  publisher_.afterCommand(run_, command, /*changed_world=*/true);
  return reply;
}

Json Stepper::change(const Json& command) {
  Json whole = command, reply;
  readNamedScenarios(whole, shippedScenario);
  record(whole, [&] { reply = run_.apply(whole); });
  return reply;
}

void Stepper::record(const Json& command, const std::function<void()>& apply) {
  if (keeper_ == nullptr) return apply();
  const std::vector<std::string> parts = encodeMessage(command);
  recordParts({parts.begin(), parts.end()}, apply);
}

void Stepper::recordParts(const EntryParts& parts, const std::function<void()>& apply) {
  keeper_->record(parts, [&] {
    apply();
    return moment();
  });
}

// Its tick is part of the command, so the journal counts no step for it. It is no event either:
// there would be one a tick.
Json Stepper::act(const Json& command) {
  const Clock::time_point start = Clock::now();
  const auto was_paused = std::exchange(now_.paused, 1);
  try {
    Json reply;
    record(command, [&] { reply = run_.apply(command); });
    clearHalt();
    vitals_.noteStep(start, Clock::now(), false);
    publisher_.afterStep(run_, 0);
    return reply;
  } catch (...) {
    now_.paused = was_paused;
    throw;
  }
}

Json Stepper::load(const std::string& name) {
  const MappedFile file(requireKeeper().findSave(name));
  try {
    const CheckpointFile save = decodeCheckpoint(file.bytes());
    Json reply{{"count", save.state.agents.size()}};
    for (const std::string& warning : modelWarningsOf(save)) reply["warnings"].push_back(warning);
    recordParts({loadCommand(name), file.bytes()}, [&] { run_.restore(save.state); });
    return reply;
  } catch (const InputError& error) {
    throw error.within(fmt::format("the save '{}'", name));
  }
}

Json Stepper::setPace(const Json& command) {
  const Json& name = command.at("cmd");
  if (name == "rate") now_.rate = command.at("hz");
  if (name == "pause" || name == "resume") now_.paused = name == "pause" ? 1 : 0;
  if (name == "resume") clearHalt();
  if (name != "rate") interruptJobs(name.get_ref<const std::string&>());
  stopping_ = name == "shutdown";
  const Clock::time_point time = Clock::now();
  tick_due_ = std::clamp(tick_due_, time, time + periodOf(now_.rate));
  keepAfterTheFact(command);
  if (stopping_ && keeper_ != nullptr) keeper_->close(run_, moment());
  return Json::object();
}

// A full disk must not keep anyone from stopping the run. But the reply says what happened.
void Stepper::keepAfterTheFact(const Json& command) {
  publisher_.afterCommand(run_, command, /*changed_world=*/false);
  try {
    record(command, [] {});
  } catch (const StorageError& error) {
    throw StorageError(fmt::format("done, but not kept: {}", error.what()));
  }
}

void Stepper::save(const Errand& errand) {
  const auto done = [&mailbox = mailbox_, client = errand.client,
                     tick = moment().tick](const std::exception_ptr& failure) {
    mailbox.answer(client, failure ? refusal(failure) : Json{{"ok", true}, {"tick", tick}});
  };
  try {
    requireKeeper().save(errand.command.at("name"), errand.command.value("overwrite", false), run_,
                         moment(), done);
  } catch (const std::exception&) {
    done(std::current_exception());
  }
}

// Where it returns false, the run is at the tick that it was.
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

void Stepper::halt(const std::string& code, const std::string& reason) {
  now_.paused = 1;
  const std::string message = fmt::format("paused at tick {}: {}", moment().tick, reason);
  if (!std::exchange(is_halted_, true)) logWarning(message);
  vitals_.notePauseReason(reason);
  vitals_.noteState(moment(), run_.world().count());
  for (const Job& job : std::exchange(jobs_, {}))
    mailbox_.answer(job.errand.client, refusal(code, message));
}

void Stepper::clearHalt() {
  if (std::exchange(is_halted_, false)) vitals_.notePauseReason("");
}

void Stepper::step() {
  const Clock::time_point start = Clock::now();
  if (!tryStep(start)) return;
  ++now_.steps;
  if (!jobs_.empty()) --jobs_.front().steps_left;
  clearHalt();
  step_allowance_ = Mailbox::kGrace;
  const Clock::time_point end = Clock::now();
  const bool paced = isRunning() && now_.rate > 0;
  const auto period = periodOf(now_.rate);
  vitals_.noteStep(start, end, paced && end > tick_due_ + period);
  vitals_.noteState(moment(), run_.world().count());
  tick_due_ = paced ? std::max(tick_due_ + period, end - kLongestCatchUp) : end;
  if (!run_.warnings().empty() && end - warned_at_ > std::chrono::seconds(1)) {
    logWarningsOf(run_);  // not each tick: the events have them all
    warned_at_ = end;
  }
  publisher_.afterStep(run_, paced ? now_.rate : 0);
  finishJobs();
}

void Stepper::finishJobs() {
  for (; !jobs_.empty() && jobs_.front().steps_left == 0; jobs_.pop_front()) {
    answer(jobs_.front().errand, [&] {
      keepAfterTheFact(jobs_.front().errand.command);
      return Json::object();
    });
  }
  vitals_.noteState(moment(), run_.world().count());
}

void Stepper::interruptJobs(std::string_view cause) {
  for (const Job& job : std::exchange(jobs_, {})) {
    const std::string message =
        fmt::format("'{}' came with {} of the steps still to take", cause, job.steps_left);
    mailbox_.answer(job.errand.client, refusal("interrupted", message));
  }
}

const Moment& Stepper::moment() {
  now_.tick = run_.world().tick();
  return now_;
}

void Stepper::answer(const Errand& errand, const std::function<Json()>& work) {
  Json reply;
  try {
    reply = work();
    reply["ok"] = true;
    reply["tick"] = moment().tick;
  } catch (const std::exception&) {
    reply = refusal(std::current_exception());
  }
  vitals_.noteState(moment(), run_.world().count());  // before the client can ask
  mailbox_.answer(errand.client, std::move(reply));
}

Keeper& Stepper::requireKeeper() const {
  if (keeper_ != nullptr) return *keeper_;
  throw InputError("no_run_dir", "saves need a run folder, and this daemon has --no-run-dir");
}

}  // namespace flockd
