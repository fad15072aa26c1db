#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/control/command.h"

// The commands that the daemon adds to a Run's, and what their handlers need from the daemon.
// They are declared below the server, because replaying a journal needs their properties too.
namespace flockd {

constexpr double kMaxRate = 1e6;

// What the daemon can tell without waiting for a step.
struct DaemonInfo {
  const Json& status;
  const Json& (*description)();
};

// A change to when steps are taken. A member that is not set leaves things as they are.
struct PaceChange {
  std::optional<double> rate;  // ticks a second
  std::optional<bool> paused;
  std::optional<uint64_t> steps;  // to take as fast as possible, before the reply
  bool shuts_down = false;
};

// The daemon's stepping thread, as one command sees it.
class RunHost {
 public:
  virtual ~RunHost() = default;

  // The host replies by itself, once the save is on disk.
  virtual void startSave(const std::string& name, bool overwrite) = 0;

  // These give the reply.
  virtual Json load(const std::string& name) = 0;
  virtual Json snapshot() = 0;
};

std::vector<CommandSpec> daemonCommands();

}  // namespace flockd
