// The commands that add and remove monitors, and the one that monitors mostly issue.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "engine/control/run_state.h"
#include "engine/scenario/scenario.h"

namespace flockd {
namespace {

using enum Field::Type;

Json addMonitor(const Request& request) {
  const Json& monitor = request.command["monitor"];
  request.run.change({[&](Plan& plan) { plan.keys["monitors"].push_back(monitor); }},
                     request.origin);
  ++request.run.revision;
  return {{"name", monitorName(monitor)}};
}

Json removeMonitor(const Request& request) {
  const std::string name = request.command["name"];
  const auto edit = [&](Plan& plan) {
    Json& list = plan.keys["monitors"];
    Names names;
    for (const Json& monitor : list) names.push_back(monitorName(monitor));
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) throw unknownName("monitor", name, names);
    list.erase(found - names.begin());
  };
  request.run.change({edit}, request.origin);
  ++request.run.revision;
  return Json::object();
}

Json settingOf(const std::string& key, const Json& value) {
  return {{"cmd", "set"}, {"values", {{key, value}}}};
}

void checkAdjustment(const Json& command) {
  const std::string key = command["key"];
  if (!key.starts_with("species.")) lookUpKey(key, false, "");
  if (keyRestartsRun(key)) {
    throw InputError("bad_value", fmt::format("'{}' restarts the run, so change it with set", key));
  }
  if (!command.contains("by") && !command.contains("times")) {
    throw InputError("missing_key", "adjust needs 'by' or 'times'");
  }
  if (command.value("min", -HUGE_VAL) > command.value("max", HUGE_VAL)) {
    throw InputError("bad_value", "adjust: 'min' may not be above 'max'");
  }
}

Json adjustKey(const Request& request) {
  const Json& command = request.command;
  checkAdjustment(command);
  const std::string key = command["key"];
  Json keys = resolvedKeys(request.run.bare->keys, request.run.world.settings());
  const Json& before = findKey(keys, key).value;
  if (!before.is_number()) {
    throw InputError("bad_value", fmt::format("adjust needs a number, but '{}' is {}", excerpt(key),
                                              excerpt(toText(before))));
  }
  const double moved =
      before.get<double>() * command.value("times", 1.0) + command.value("by", 0.0);
  const double value = std::clamp(before.is_number_integer() ? std::round(moved) : moved,
                                  command.value("min", -HUGE_VAL), command.value("max", HUGE_VAL));
  if (before != value) executeCommand({request.run, settingOf(key, value), request.origin});
  return {{"value", value}};
}

}  // namespace

std::vector<CommandSpec> monitorCommands() {
  return {
      {.name = "add_monitor",
       .meaning = "Adds a monitor, which watches a condition on the metrics.",
       .arguments = {{.name = "monitor",
                      .type = kObject,
                      .meaning = "Its keys, as in a scenario.",
                      .required = true}},
       .gives = "name",
       .changes_world = true,
       .handler = addMonitor},
      {.name = "remove_monitor",
       .meaning = "Removes a monitor.",
       .arguments = {{.name = "name",
                      .type = kText,
                      .meaning = "The name of the monitor.",
                      .required = true}},
       .changes_world = true,
       .handler = removeMonitor},
      {.name = "adjust",
       .meaning = "Changes a numeric key relative to its current value, within bounds.",
       .arguments = {{.name = "key",
                      .type = kText,
                      .meaning = "A dotted key, such as weights.cohesion.",
                      .required = true},
                     {"times", kNumber, "Multiplies the value."},
                     {"by", kNumber, "Is added after the multiplication."},
                     {"min", kNumber, "The lower bound of the result."},
                     {"max", kNumber, "The upper bound of the result."}},
       .gives = "value",
       .changes_world = true,
       .check_ahead = checkAdjustment,
       .handler = adjustKey},
  };
}

}  // namespace flockd
