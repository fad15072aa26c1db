#pragma once

#include <string_view>
#include <vector>

#include "common/json_fwd.h"
#include "engine/scenario/field.h"

namespace flockd {

// Declares a command, for checking it and for `describe`.
struct CommandSpec {
  std::string_view name;
  std::string_view meaning;
  std::vector<Field> arguments = {};
  std::string_view gives = {};  // the members of the reply, in words
  bool changes_world = false;   // then a journal must keep it, and a timeline may issue it
};

// Finds the command that a JSON object names in "cmd", and checks its arguments.
// "id" is the client's own, and is passed over. Throws InputError.
const CommandSpec& checkCommand(const std::vector<CommandSpec>& known, const Json& command);

// name, meaning, arguments, gives, changes_world.
Json describe(const CommandSpec& command);

// What Run::apply takes.
const std::vector<CommandSpec>& runCommands();

// The reply to `describe`: these commands, every key, and the shipped scenarios.
Json describeAll(const std::vector<CommandSpec>& commands);

}  // namespace flockd
