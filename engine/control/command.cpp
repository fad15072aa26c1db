#include "engine/control/command.h"

#include <algorithm>

#include "common/error.h"
#include "engine/control/measuring.h"
#include "engine/control/run_state.h"
#include "engine/scenario/plan.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/things.h"

namespace flockd {
namespace {

const std::vector<RunCommand>& allCommands() {
  static const std::vector<RunCommand> kAll = [] {
    std::vector<RunCommand> all;
    for (const auto& part : {settingCommands(), agentCommands(), thingCommands(), monitorCommands(),
                             outsideCommands()})
      all.insert(all.end(), part.begin(), part.end());
    return all;
  }();
  return kAll;
}

}  // namespace

const std::vector<CommandSpec>& runCommands() {
  static const std::vector<CommandSpec> kSpecs = [] {
    std::vector<CommandSpec> specs;
    for (const RunCommand& command : allCommands()) specs.push_back(command.spec);
    return specs;
  }();
  return kSpecs;
}

Json carryOut(const Request& request) {
  const CommandSpec& spec = checkCommand(runCommands(), request.command);
  return allCommands()[&spec - runCommands().data()].carry_out(request);
}

const CommandSpec& checkCommand(const std::vector<CommandSpec>& known, const Json& command) {
  if (!command.contains("cmd") || !command["cmd"].is_string()) {
    throw InputError(
        "bad_command",
        R"(a command must be a JSON object with the text "cmd", like {"cmd": "status"})");
  }
  const std::string& name = command["cmd"].get_ref<const std::string&>();
  const auto spec = std::ranges::find(known, name, &CommandSpec::name);
  if (spec == known.end()) {
    Names names;
    for (const CommandSpec& one : known) names.emplace_back(one.name);
    throw unknownName("command", name, names);
  }
  std::vector<Field> fields = spec->arguments;
  fields.push_back({"cmd", Field::Type::kText});
  fields.push_back({"id", Field::Type::kAny});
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
          {"changes_world", command.changes_world}};
}

Json describeAll(const std::vector<CommandSpec>& commands) {
  Json all{{"keys", describeKeys()}, {"things", describeThings()}, {"metrics", describeMetrics()}};
  for (const CommandSpec& command : commands) all["commands"].push_back(describe(command));
  for (const std::string& name : shippedScenarioNames()) {
    all["scenarios"].push_back(
        {{"name", name}, {"description", shippedScenario(name).value("description", "")}});
  }
  return all;
}

}  // namespace flockd
