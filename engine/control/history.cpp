#include "engine/control/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "common/error.h"
#include "common/json.h"
#include "common/limits.h"
#include "common/message.h"
#include "engine/control/reversal.h"

namespace flockd {
namespace {

// A rewind computes again what came after a keyframe, so it takes about the time between two. Large
// keyframes are further apart, so that the history holds at least a minute of computing.
constexpr double kLeastSecondsBetweenKeyframes = 0.07, kKeyframeBytesPerSecond = 4e6;

// Adds the time that it lives to a sum.
class WorkTimer {
 public:
  explicit WorkTimer(double& seconds) : seconds_(seconds) {}
  WorkTimer(const WorkTimer&) = delete;
  WorkTimer& operator=(const WorkTimer&) = delete;
  ~WorkTimer() { seconds_ += std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;

  double& seconds_;
  Clock::time_point start_ = Clock::now();
};

// A variable can restart a run, which at tick 0 shows in nothing else.
auto frameOf(const World& world) {
  return std::tuple(world.settings().world, world.settings().origin, world.seed());
}

}  // namespace

History::History(uint64_t tick, uint64_t room_bytes)
    : log_(tick), room_bytes_(room_bytes), earliest_tick_(tick), latest_tick_(tick) {}

uint64_t History::roomInBytes() {
  constexpr uint64_t kMostBytes = 256 << 20, kShareOfMemory = 32;
  static const uint64_t kRoom = std::min(kMostBytes, memoryLimit() / kShareOfMemory);
  return kRoom;
}

void History::step(Run& run) {
  const WorkTimer timer(work_seconds_);
  run.step();
  noteSteps(1, run.world().tick());
}

Json History::apply(Run& run, const CommandSpec& spec, const Json& command,
                    const JumpRecorder& record) {
  if (std::holds_alternative<Travel>(spec.handler)) return jump(run, spec, command, record);
  if (!spec.changes_world) return run.apply(command);
  const WorkTimer timer(work_seconds_);
  Json reply = run.apply(command);
  noteCommand(spec, command, run.world().tick());
  return reply;
}

// The run has changed by now, so a lack of memory must cost the history and not the command.
void History::noteSteps(uint64_t steps, uint64_t tick) try {
  if (steps == 0) return;
  const bool restarted = tick != log_.tick() + steps;
  log_.noteSteps(steps, tick);
  moveTip(restarted);
} catch (const std::bad_alloc&) {
  *this = History(tick, room_bytes_);
}

void History::noteCommand(const CommandSpec& spec, const Json& command, uint64_t tick) try {
  const bool restarted = tick < log_.tick();
  log_.noteCommand(log_.isEmpty() ? std::vector<std::string>() : encodeMessage(command), tick);
  if (spec.takes_step) {
    gesture_.clear();
  } else {
    noteEdit(spec, command, restarted || (spec.restarts != nullptr && spec.restarts(command)));
  }
  moveTip(restarted);
} catch (const std::bad_alloc&) {
  *this = History(tick, room_bytes_);
}

void History::noteState(const CommandSpec& spec, const Json& entry, Keyframe state,
                        uint64_t tick) try {
  const Travel* travel = std::get_if<Travel>(&spec.handler);
  std::optional<Moment> origin;
  if (entry.contains("back") && entry["back"].is_number_unsigned() && entry["back"] <= log_.now())
    origin = log_.now() - entry["back"].get<uint64_t>();
  const bool is_too_large = state.bytes > room_bytes_ / 3;
  log_.noteState(std::move(state), tick, origin);
  work_seconds_ = 0;
  if (travel == nullptr || *travel == Travel::kRewind) {
    noteEdit(spec, entry, /*replaces_run=*/true);
  } else if (auto& from = *travel == Travel::kUndo ? done_ : undone_; !from.empty()) {
    (*travel == Travel::kUndo ? undone_ : done_)
        .push_back({log_.now(), log_.now(), from.back().name, from.back().replaces_run});
    from.pop_back();
    gesture_.clear();
  }
  if (travel == nullptr || *travel != Travel::kRewind || !log_.holds(tip_)) moveTip(true);
  is_too_large ? forget() : trim();
} catch (const std::bad_alloc&) {
  *this = History(tick, room_bytes_);
}

void History::noteKeyframe(Keyframe state) {
  const bool is_first = log_.isEmpty();
  seconds_between_keyframes_ = std::max(kLeastSecondsBetweenKeyframes,
                                        static_cast<double>(state.bytes) / kKeyframeBytesPerSecond);
  log_.addKeyframe(std::move(state));
  if (is_first) moveTip(true);
  trim();
}

void History::noteEdit(const CommandSpec& spec, const Json& command, bool replaces_run) {
  const Json gesture = command.value("undo", Json(true));
  if (gesture == false) gesture_.clear();
  if (gesture == false || !log_.holds(log_.now() - 1)) return;
  undone_.clear();
  if (!done_.empty() && !gesture_.empty() && gesture == gesture_) {
    done_.back().last = log_.now();
    done_.back().replaces_run |= replaces_run;
    return;
  }
  done_.push_back({log_.now(), log_.now(), spec.name, replaces_run});
  gesture_ = gesture.is_string() ? gesture.get<std::string>() : "";
}

void History::moveTip(bool has_new_past) {
  tip_ = log_.now();
  latest_tick_ = log_.tick();
  if (has_new_past || log_.isEmpty()) earliest_tick_ = log_.firstTickBefore(tip_);
}

void History::trim() {
  const size_t keyframes = log_.keyframeCount();
  log_.trimTo(room_bytes_);
  if (log_.keyframeCount() == keyframes) return;
  for (std::deque<UndoStep>* steps : {&done_, &undone_}) {
    while (!steps->empty() && !log_.holds(steps->front().first - 1)) steps->pop_front();
  }
  if (!log_.holds(tip_)) moveTip(true);
  earliest_tick_ = log_.firstTickBefore(tip_);
}

void History::forget() {
  log_.clear();
  done_.clear();
  undone_.clear();
  moveTip(true);
}

std::shared_ptr<const Checkpoint> History::maintain(const Run& run) {
  if (!log_.isEmpty() && work_seconds_ < seconds_between_keyframes_ &&
      !log_.needsKeyframe(room_bytes_))
    return nullptr;
  work_seconds_ = 0;
  if (checkpointBytesOf(run.world()) > room_bytes_ / 3) {
    forget();
    return nullptr;
  }
  auto state = std::make_shared<const Checkpoint>(run.checkpoint());
  noteKeyframe(Keyframe::of(state));
  return state;
}

HistoryReach History::reach() const {
  return {earliest_tick_, latest_tick_, done_.empty() ? "" : done_.back().name,
          undone_.empty() ? "" : undone_.back().name};
}

Json History::jump(Run& run, const CommandSpec& spec, const Json& command,
                   const JumpRecorder& record) {
  if (log_.isEmpty()) {
    throw InputError("limit", fmt::format("this world is too large for '{}': a state may take a "
                                          "third of the {} MiB that the history has",
                                          spec.name, room_bytes_ >> 20));
  }
  const Travel travel = std::get<Travel>(spec.handler);
  const std::deque<UndoStep>& steps = travel == Travel::kUndo ? done_ : undone_;
  Jump to =
      travel == Travel::kRewind ? rewound(run, command["tick"]) : takenBack(run, steps, spec.name);
  Json entry = command, reply{{"count", to.state.agents.size()}};
  if (travel != Travel::kRewind) reply["command"] = steps.back().name;
  entry["back"] = log_.now() - to.origin.value_or(log_.now());
  const auto state = std::make_shared<const Checkpoint>(std::move(to.state));
  Keyframe keyframe = Keyframe::of(state);
  const auto commit = [&] { run.restore(*state); };
  record ? record(entry, *state, commit) : commit();
  noteState(spec, entry, std::move(keyframe), state->tick);
  return reply;
}

History::Jump History::rewound(const Run& run, uint64_t tick) const {
  const std::optional<Moment> moment = log_.momentAt(tick, tip_);
  if (!moment) {
    throw InputError("bad_value", fmt::format("rewind can reach the ticks from {} to {}, not {}",
                                              earliest_tick_, latest_tick_, tick));
  }
  const Run past = log_.runAt(*moment, run.world().hardware());
  if (past.world().tick() != tick)  // a journal does not tell of each restart by a timeline
    throw InputError("forgotten", fmt::format("tick {} is no longer in the history", tick));
  return {past.checkpoint(), log_.original(*moment)};
}

History::Jump History::takenBack(const Run& run, const std::deque<UndoStep>& steps,
                                 std::string_view verb) const {
  if (steps.empty())
    throw InputError(fmt::format("nothing_to_{}", verb),
                     fmt::format("there is nothing to {}", verb));
  const UndoStep& step = steps.back();
  Moment at = step.first - 1;
  Run past = log_.runAt(at, run.world().hardware());
  Jump whole{past.checkpoint(), log_.original(at)};
  const std::vector<Moment> changes = log_.changesBetween(step.first, step.last);
  const bool is_last_change =
      log_.original(log_.now()) == log_.original(step.last) && changes.size() == step.last - at;
  if (step.replaces_run || is_last_change) return whole;

  // The run has gone on since, and it stays where it is.
  std::vector<Reversal> reversals;
  for (const Moment change : changes) {
    log_.advance(past, at, change - 1);
    const Checkpoint before = past.checkpoint();
    const auto frame = frameOf(past.world());
    log_.advance(past, change - 1, at = change);
    if (frameOf(past.world()) != frame) return whole;
    reversals.emplace_back(before, past.checkpoint());
  }
  try {
    return {reversed(run, reversals), std::nullopt};
  } catch (const InputError& error) {
    if (error.code() != "off_plan") throw;
    return whole;  // drones cannot jump to another plan in the air
  }
}

void History::load(Run& run, Checkpoint state) {
  static const CommandSpec& spec = *findCommand(allCommands(), {{"cmd", "load"}});
  run.restore(state);
  noteState(spec, Json::object(), Keyframe::of(std::make_shared<Checkpoint>(std::move(state))),
            run.world().tick());
}

void addTo(Json& status, const HistoryReach& reach) {
  status.update({{"earliest_tick", reach.earliest_tick}, {"latest_tick", reach.latest_tick}});
  if (!reach.undo.empty()) status["undo"] = reach.undo;
  if (!reach.redo.empty()) status["redo"] = reach.redo;
}

std::vector<CommandSpec> historyCommands() {
  return {
      {.name = "undo",
       .meaning = "Reverses the last edit. The run stays at its tick, unless that edit was a "
                  "restart, a load or a rewind.",
       .gives = "command, count",
       .changes_world = true,
       .journals_file = true,
       .handler = Travel::kUndo},
      {.name = "redo",
       .meaning = "Reverses the last undo.",
       .gives = "command, count",
       .changes_world = true,
       .journals_file = true,
       .handler = Travel::kRedo},
      {.name = "rewind",
       .meaning = "Restores the state that the run had at a tick, after the commands of that tick.",
       .arguments = {{.name = "tick",
                      .type = Field::Type::kInteger,
                      .meaning = "From earliest_tick to latest_tick, which status returns.",
                      .unit = "ticks",
                      .min = 0,
                      .required = true}},
       .gives = "count",
       .changes_world = true,
       .journals_file = true,
       .scheduling = Scheduling::kUrgent,
       .handler = Travel::kRewind}};
}

}  // namespace flockd
