#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/json.h"
#include "engine/control/daemon_commands.h"
#include "engine/control/history.h"
#include "engine/python/tick_recorder.h"

namespace flockd {

// Answers the daemon's commands in the caller's own process. It steps only when it is told to, and
// keeps its saves in memory.
class LocalRun : private RunHost {
 public:
  // In the format of the daemon's saves.
  using Saves = std::map<std::string, std::string>;

  explicit LocalRun(Run run, Saves saves = {});

  const Run& run() const { return run_; }
  const Saves& saves() const { return saves_; }

  static std::string encode(const Run& run);
  static Run decode(const std::string& bytes);

  // Gives the reply. If a `step` is abandoned, `steps_done` lets a second call go on with it.
  Json execute(const Json& command, uint64_t& steps_done);

  // Events are kept from the first call on. They are numbered through, and the oldest are dropped.
  // Gives those from a number on as `events`, and the number of the next as `end`.
  Json eventsFrom(uint64_t number);

  // From now on, and until the path is empty.
  void record(const std::string& path);

  std::vector<std::string> takeWarnings() { return std::exchange(warnings_, {}); }

 private:
  void startSave(const std::string& name, bool overwrite) override;
  Json load(const std::string& name) override;
  Json snapshot() override;

  Json dispatch(const Json& command, uint64_t& steps_done);
  Json status() const;
  void pace(const PaceChange& change, uint64_t& steps_done);
  void afterStep();
  void keep(Json event);

  Run run_;
  History history_;
  Saves saves_;
  bool is_paused_ = true, keeps_events_ = false;
  double rate_ = 0;
  std::deque<Json> events_;
  uint64_t dropped_events_ = 0;
  std::vector<std::string> warnings_;
  std::unique_ptr<TickRecorder> recorder_;
};

}  // namespace flockd
