#include "engine/python/local_run.h"

#include <fmt/core.h>

#include "common/error.h"
#include "engine/server/state_encoder.h"
#include "engine/sim/execution/abandon.h"
#include "engine/store/checkpoint_file.h"

namespace flockd {
namespace {

constexpr size_t kMostEventsKept = 100'000, kMostWarningsKept = 20;
constexpr uint64_t kHistoriesInDaemonsRoom = 4;  // a process may hold many worlds

const Json& ownDescription() {
  static const Json kDescription = describeAll(allCommands());
  return kDescription;
}

}  // namespace

LocalRun::LocalRun(Run run, Saves saves)
    : run_(std::move(run)),
      history_(run_.world().tick(), History::roomInBytes() / kHistoriesInDaemonsRoom),
      saves_(std::move(saves)),
      warnings_(run_.warnings()) {}

std::string LocalRun::encode(const Run& run) {
  return encodeCheckpoint({.state = run.checkpoint()});
}

Run LocalRun::decode(const std::string& bytes) { return Run(decodeCheckpoint(bytes).state); }

Json LocalRun::execute(const Json& command, uint64_t& steps_done) {
  Json reply = dispatch(command, steps_done);
  reply["ok"] = true;
  reply["tick"] = run_.world().tick();
  return reply;
}

Json LocalRun::dispatch(const Json& command, uint64_t& steps_done) {
  const CommandSpec* known = findCommand(runCommands(), command);
  if (known != nullptr) {
    if (known->changes_world) history_.maintain(run_);
    Json reply = history_.apply(run_, *known, command);
    if (known->takes_step) {
      is_paused_ = true;
      afterStep();
    }
    return reply;
  }
  const CommandSpec& spec = checkCommand(allCommands(), command);
  if (spec.changes_world) history_.maintain(run_);
  if (std::holds_alternative<Travel>(spec.handler)) return history_.apply(run_, spec, command);
  if (const auto* tell = std::get_if<InfoHandler>(&spec.handler))
    return (*tell)({status(), ownDescription});
  if (const auto* serve = std::get_if<HostHandler>(&spec.handler)) return (*serve)(*this, command);
  pace(std::get<PaceHandler>(spec.handler)(command), steps_done);
  return {};
}

Json LocalRun::status() const {
  Json status{{"tick", run_.world().tick()},
              {"count", run_.world().count()},
              {"device", "cpu"},
              {"paused", is_paused_},
              {"rate", rate_}};
  addTo(status, history_.reach());
  return status;
}

void LocalRun::pace(const PaceChange& change, uint64_t& steps_done) {
  rate_ = change.rate.value_or(rate_);
  is_paused_ = change.steps || change.shuts_down || change.paused.value_or(is_paused_);
  for (; steps_done < change.steps.value_or(0); ++steps_done) {
    history_.maintain(run_);
    history_.step(run_);
    afterStep();
  }
}

void LocalRun::afterStep() {
  const AbandonScope to_the_end(nullptr);
  for (const std::string& warning : run_.warnings()) {
    if (warnings_.size() < kMostWarningsKept) warnings_.push_back(warning);
  }
  if (recorder_) recorder_->add(run_);
  if (!keeps_events_) return;
  for (const Event& event : run_.agentEvents().list()) keep(run_.agentEvents().describe(event));
  for (const Json& event : run_.ownEvents()) keep(event);
}

void LocalRun::keep(Json event) {
  events_.push_back(std::move(event));
  if (events_.size() <= kMostEventsKept) return;
  events_.pop_front();
  ++dropped_events_;
}

Json LocalRun::eventsFrom(uint64_t number) {
  keeps_events_ = true;
  Json list = Json::array();
  for (uint64_t at = std::max(number, dropped_events_) - dropped_events_; at < events_.size(); ++at)
    list.push_back(events_[at]);
  return {{"events", std::move(list)}, {"end", dropped_events_ + events_.size()}};
}

void LocalRun::record(const std::string& path) {
  recorder_ = path.empty() ? nullptr : std::make_unique<TickRecorder>(path, run_);
}

void LocalRun::startSave(const std::string& name, bool overwrite) {
  if (!overwrite && saves_.contains(name)) {
    throw InputError(
        "exists",
        fmt::format("this run has a save '{}'; replace it with overwrite=true", excerpt(name)));
  }
  saves_.insert_or_assign(name, encode(run_));
}

Json LocalRun::load(const std::string& name) {
  if (!saves_.contains(name)) {
    Names names;
    for (const auto& save : saves_) names.push_back(save.first);
    throw unknownName("save", name, names);
  }
  history_.load(run_, decodeCheckpoint(saves_[name]).state);
  return {{"count", run_.world().count()}};
}

Json LocalRun::snapshot() { return snapshotReply(run_.world()); }

}  // namespace flockd
