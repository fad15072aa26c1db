#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "engine/control/command.h"
#include "engine/control/run_log.h"

namespace flockd {

// What `rewind`, `undo` and `redo` can reach.
struct HistoryReach {
  uint64_t earliest_tick = 0, latest_tick = 0;
  std::string_view undo,
      redo;  // the names of the commands that they would take back; empty if none
};

void addTo(Json& status, const HistoryReach& reach);

// Gives a run `undo`, `redo` and `rewind`. It must see every step and every change of that run.
// An edit costs it only a copy of the command: what the edit did is worked out when it is undone.
class History {
 public:
  // Is called with a jump's entry for a journal, and the state that it leads to. It must call
  // `commit`, or throw.
  using JumpRecorder = std::function<void(const Json& entry, const Checkpoint& state,
                                          const std::function<void()>& commit)>;

  // It takes no more than about `room_bytes` of memory.
  explicit History(uint64_t tick, uint64_t room_bytes = roomInBytes());

  // A share of the memory that suits the one history of a daemon.
  static uint64_t roomInBytes();

  // As Run::step, Run::apply and Run::restore. The command may also be one of historyCommands().
  void step(Run& run);
  Json apply(Run& run, const CommandSpec& spec, const Json& command,
             const JumpRecorder& record = {});
  void load(Run& run, Checkpoint state);

  // Call this before the first step or change, and then often. It gives the keyframe if one was
  // due.
  std::shared_ptr<const Checkpoint> maintain(const Run& run);

  // These tell it what has happened without it, as a journal does. noteState() is for a command
  // that brings its own state.
  void noteSteps(uint64_t steps, uint64_t tick);
  void noteCommand(const CommandSpec& spec, const Json& command, uint64_t tick);
  void noteState(const CommandSpec& spec, const Json& entry, Keyframe state, uint64_t tick);
  void noteKeyframe(Keyframe state);

  HistoryReach reach() const;
  size_t keyframeCount() const { return log_.keyframeCount(); }

 private:
  // What one `undo` takes back: a command, or the commands of a gesture.
  struct UndoStep {
    Moment first, last;
    std::string_view name;
    bool replaces_run;  // then only going back to the moment before it can take it back
  };

  // The state that a command leads to, and the moment that had that very state, if one did.
  struct Jump {
    Checkpoint state;
    std::optional<Moment> origin;
  };

  Json jump(Run& run, const CommandSpec& spec, const Json& command, const JumpRecorder& record);
  Jump rewound(const Run& run, uint64_t tick) const;
  Jump takenBack(const Run& run, const std::deque<UndoStep>& steps, std::string_view verb) const;
  void noteEdit(const CommandSpec& spec, const Json& command, bool replaces_run);
  void moveTip(bool has_new_past);
  void trim();
  void forget();

  RunLog log_;
  uint64_t room_bytes_;
  std::deque<UndoStep> done_, undone_;
  std::string gesture_;  // of the last of done_
  Moment tip_ = 0;       // the present, or after rewinds alone, the moment before them
  uint64_t earliest_tick_, latest_tick_;
  double work_seconds_ = 0, seconds_between_keyframes_ = 0;
};

std::vector<CommandSpec> historyCommands();

}  // namespace flockd
