#include "engine/control/model_changes.h"

#include <cmath>
#include <set>

#include "common/formula.h"
#include "common/json.h"

namespace flockd {
namespace {

bool resets(const Json& command) {
  const Json& values = memberOrNull(command, "values");
  return memberOrNull(command, "cmd") == "reset" || values.contains("seed") ||
         values.contains("world") || values.contains("map") || values.contains("map.cell_size") ||
         values.contains("map.rows");
}

// Whether it changes something that other keys name, or are checked against.
bool editsKeys(const Json& command) {
  static const std::set<Json> kNames{"set",      "adjust",      "add_species", "remove_species",
                                     "add_goal", "remove_goal", "add_monitor", "remove_monitor"};
  return kNames.contains(memberOrNull(command, "cmd"));
}

// Whether the scenario that `reset` starts from may take one part of it, and refuse another.
bool isCompoundEdit(const Json& command) {
  const Json& values = memberOrNull(command, "values");
  return memberOrNull(command, "cmd") == "add_species" || values.size() > 1 ||
         (values.size() == 1 && values.front().is_array());
}

}  // namespace

void ModelUsage::noteScenario(const Json& scenario) { noteMembers(scenario); }

void ModelUsage::noteCommand(const Json& command) {
  restarts_after_compound_edit_ |= has_compound_edit_ && resets(command);
  has_compound_edit_ |= isCompoundEdit(command);
  noteMembers(command);
}

void ModelUsage::noteMembers(const Json& value) {
  if (!value.is_structured()) return;
  for (const Json& member : value) {
    if (member.is_number_float() && value.is_object())
      has_negative_zero_ |= member == 0 && std::signbit(member.get<double>());
    if (member.contains("cmd")) {  // of a timeline or a monitor
      edits_itself_ |= editsKeys(member);
      restarts_itself_ |= resets(member);
    }
    noteMembers(member);
  }
  for (const auto& [key, member] : value.items()) {
    const auto is_key = [&given = key](const std::string& name) {
      return given == name || given.ends_with("." + name);
    };
    has_people_ |= is_key("law") && member == "pedestrian";
    has_safety_ |= (key == "safety" || key.starts_with("safety.")) && !member.empty();
    limits_acceleration_ |= is_key("max_acceleration") && member.is_number();
    has_formation_ |= is_key("formation") && member.is_string();
    has_routes_ |=
        (is_key("goal") && member.is_string()) || (is_key("waypoints") && !member.empty());
  }
  const Json& condition = memberOrNull(value, "when");
  if (!condition.is_string()) return;
  chains_comparisons_ |= Formula::chainsComparisons(condition);
  for (const char* call : {"log(", "log2(", "ln("})
    takes_logarithm_ |= condition.get<std::string>().find(call) != std::string::npos;
}

std::vector<std::string> ModelUsage::changesSince(uint32_t model) const {
  struct Change {
    uint32_t model;  // the first that has it
    bool is_used;
    const char* phrase;
  };
  const bool resets_compound_edit =
      restarts_after_compound_edit_ || (has_compound_edit_ && restarts_itself_);
  const std::vector<Change> changes{
      {2, chains_comparisons_, "a monitor with a chain of comparisons"},
      {2, takes_logarithm_, "a monitor with a logarithm"},
      {2, has_negative_zero_, "a key with the value -0.0"},
      {2, has_people_, "the pedestrian law"},
      {2, has_routes_, "the way to a goal or a waypoint"},
      {2, has_safety_ && limits_acceleration_, "the safety layer with sensing.max_acceleration"},
      {2, has_safety_ && has_formation_, "a formation under the safety layer"},
      {2, edits_itself_ && resets_compound_edit,
       "a reset after changes by both commands and the timeline or a monitor"},
  };
  std::vector<std::string> phrases;
  for (const Change& change : changes) {
    if (change.model > model && change.is_used) phrases.emplace_back(change.phrase);
  }
  return phrases;
}

std::vector<std::string> changesSince(uint32_t model, const Json& scenario) {
  ModelUsage usage;
  usage.noteScenario(scenario);
  return usage.changesSince(model);
}

}  // namespace flockd
