#pragma once

#include <functional>
#include <string>

#include "engine/control/history.h"
#include "engine/store/replay.h"
#include "engine/store/run_store.h"

namespace flockd {

// The daemon's run, its history and its store. A change goes into the journal as it is applied, or
// does not happen. Only the stepping thread may use this class.
class JournalledRun {
 public:
  // `store` is null if the daemon has no run folder. Nothing is recorded then.
  JournalledRun(PositionedRun start, RunStore* store);

  const Run& run() const { return run_; }
  const RunPosition& position();
  HistoryReach reach() const { return history_.reach(); }

  bool isPaused() const { return now_.paused != 0; }
  void setPaused(bool paused) { now_.paused = paused ? 1 : 0; }
  double rate() const { return now_.rate; }
  void setRate(double rate) { now_.rate = rate; }

  // As Run::step. The journal counts the step.
  void step();

  // As History::apply. The journal records the command if it changes the world.
  Json apply(const CommandSpec& spec, const Json& command);

  // Records a command that only paces the run, and that has already taken effect.
  void recordPaceCommand(const Json& command);

  // These throw InputError if there is no run folder.
  Json load(const std::string& name);
  void save(const std::string& name, bool overwrite, RunStore::SaveCallback done);

  // As the store's methods of the same names.
  void maintain();
  void close();

 private:
  Json applyAndRecord(const CommandSpec& spec, const Json& command);
  void recordJump(Json entry, const Checkpoint& state, const std::function<void()>& commit);
  void maintainHistory();
  void record(const Json& command, const std::function<void()>& apply);
  void recordParts(const EntryParts& parts, const std::function<void()>& apply);
  RunStore& requireStore() const;

  Run run_;
  RunPosition now_;
  RunStore* store_;
  History history_;
};

}  // namespace flockd
