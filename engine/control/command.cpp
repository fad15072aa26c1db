#include "engine/control/command.h"

#include <algorithm>

#include "common/error.h"
#include "engine/control/blank_worlds.h"
#include "engine/control/daemon_commands.h"
#include "engine/control/history.h"
#include "engine/control/measuring.h"
#include "engine/control/run_state.h"
#include "engine/scenario/plan.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/things.h"
#include "engine/sim/measure/gauges.h"

namespace flockd {
namespace {

std::vector<CommandSpec> joined(std::initializer_list<std::vector<CommandSpec>> parts) {
  std::vector<CommandSpec> all;
  for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace

const std::vector<CommandSpec>& runCommands() {
  static const std::vector<CommandSpec> kCommands =
      joined({settingCommands(), agentCommands(), thingCommands(), monitorCommands(),
              outsideCommands(), drawingCommands(), gestureCommands()});
  return kCommands;
}

const std::vector<CommandSpec>& allCommands() {
  static const std::vector<CommandSpec> kCommands =
      joined({daemonCommands(), historyCommands(), runCommands()});
  return kCommands;
}

Json executeCommand(const Request& request) {
  return std::get<RunHandler>(checkCommand(runCommands(), request.command).handler)(request);
}

const CommandSpec* findCommand(const std::vector<CommandSpec>& known, const Json& command) {
  if (!command.contains("cmd") || !command["cmd"].is_string()) return nullptr;
  const std::string& name = command["cmd"].get_ref<const std::string&>();
  const auto spec = std::ranges::find(known, name, &CommandSpec::name);
  return spec == known.end() ? nullptr : &*spec;
}

const CommandSpec& checkCommand(const std::vector<CommandSpec>& known, const Json& command) {
  if (!command.contains("cmd") || !command["cmd"].is_string()) {
    throw InputError(
        "bad_command",
        R"(a command must be a JSON object with the text "cmd", like {"cmd": "status"})");
  }
  const std::string& name = command["cmd"].get_ref<const std::string&>();
  const CommandSpec* spec = findCommand(known, command);
  if (spec == nullptr) {
    Names names;
    for (const CommandSpec& one : known) names.emplace_back(one.name);
    throw unknownName("command", name, names);
  }
  std::vector<Field> fields = spec->arguments;
  fields.push_back({"cmd", Field::Type::kText});
  fields.push_back({"id", Field::Type::kAny});
  const bool names_gesture = command.contains("undo") && command["undo"].is_string();
  fields.push_back({"undo", names_gesture ? Field::Type::kText : Field::Type::kBoolean});
  try {
    checkMembers(fields, command, "");
  } catch (const InputError& error) {
    throw error.within(name);
  }
  return *spec;
}

Json describe(const CommandSpec& command) {
  Json arguments = Json::array();
  for (const Field& argument : command.arguments) arguments.push_back(describe(argument));
  return {{"name", command.name},
          {"meaning", command.meaning},
          {"arguments", arguments},
          {"gives", command.gives},
          {"changes_world", command.changes_world},
          {"open_to_watchers", command.open_to_watchers}};
}

Json describeAll(const std::vector<CommandSpec>& commands) {
  Json all{{"keys", describeKeys()},
           {"things", describeThings()},
           {"metrics", describeMetrics(metricSpecs())},
           {"place_metrics", describeMetrics(placeMetricSpecs())}};
  for (const CommandSpec& command : commands) all["commands"].push_back(describe(command));
  for (const std::string& name : shippedScenarioNames()) {
    all["scenarios"].push_back(
        {{"name", name}, {"description", shippedScenario(name).value("description", "")}});
  }
  all["blank_worlds"] = blankWorlds();
  return all;
}

}  // namespace flockd
