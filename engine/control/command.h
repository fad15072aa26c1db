#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <variant>
#include <vector>

#include "common/json_fwd.h"
#include "engine/scenario/field.h"

namespace flockd {

struct Request;  // in run_state.h

struct DaemonInfo;  // these three are in daemon_commands.h
struct PaceChange;
class RunHost;

// The type of a command's handler says what the command acts on.
using RunHandler = std::function<Json(const Request& request)>;
using InfoHandler = Json (*)(const DaemonInfo& daemon);
using PaceHandler = PaceChange (*)(const Json& command);
using HostHandler = Json (*)(RunHost& host, const Json& command);

// Such a command has a History in place of a handler.
enum class Travel { kUndo, kRedo, kRewind };

// When the daemon executes a command, and when it replies.
enum class Scheduling {
  kImmediate,  // The control thread replies, without waiting for a step.
  kInOrder,    // It runs between two steps. A long step may be abandoned and retried after it.
  kUrgent,     // As kInOrder, but any step or measurement that keeps it waiting is abandoned.
  kStepping,   // The reply comes when its steps are done.
  kMeasuring,  // It never interrupts a step, and an urgent command may interrupt it.
  kSaving,     // The reply comes when the data is on disk.
};

// The one declaration of a command. Other code asks for these properties, never for the name.
struct CommandSpec {
  std::string_view name;
  std::string_view meaning;
  std::vector<Field> arguments = {};
  std::string_view gives = {};  // the members of the reply, in words

  bool changes_world = false;  // The journal records it. If it is a Run's, a timeline may issue it,
  bool takes_step = false;     // unless it also advances the world by a tick.
  bool journals_file = false;  // Its journal entry includes the state that it leads to.
  bool open_to_watchers = false;      // A client with a watch-only key may send it.
  bool may_have_large_reply = false;  // The reply grows with the world.
  Scheduling scheduling = Scheduling::kInOrder;

  // These depend on the arguments, which have passed checkCommand(). Each may be null.
  bool (*restarts)(const Json& command) = nullptr;          // whether it starts again at tick 0
  uint64_t (*agents_added)(const Json& command) = nullptr;  // for estimates of memory
  void (*check_ahead)(const Json& command) = nullptr;       // for a timeline or monitor; may throw

  std::variant<RunHandler, InfoHandler, PaceHandler, HostHandler, Travel> handler;

  // Such a command changes only when steps are taken, so a replay skips it.
  bool onlyPaces() const { return std::holds_alternative<PaceHandler>(handler); }
};

// The commands that Run::apply accepts.
const std::vector<CommandSpec>& runCommands();

// The daemon's own commands and those of a History, followed by runCommands().
const std::vector<CommandSpec>& allCommands();

// The command that a JSON value names in "cmd", or null if there is none.
const CommandSpec* findCommand(const std::vector<CommandSpec>& known, const Json& command);

// Finds the command and checks its arguments. The member "id" belongs to the client, and is
// ignored. The member "undo" is for a History. Throws InputError.
const CommandSpec& checkCommand(const std::vector<CommandSpec>& known, const Json& command);

// Gives name, meaning, arguments, gives, changes_world and open_to_watchers.
Json describe(const CommandSpec& command);

// The reply to `describe`: these commands, every key, and the shipped scenarios.
Json describeAll(const std::vector<CommandSpec>& commands);

}  // namespace flockd
