#include "engine/server/commands.h"

#include <fmt/core.h>

#include <map>

#include "common/error.h"
#include "common/json.h"
#include "engine/server/client_limits.h"
#include "engine/store/journal.h"

namespace flockd {
namespace {

std::vector<CommandSpec> ownCommands() {
  using enum Field::Type;
  const Field name{.name = "name", .type = kText, .meaning = "the save's name", .required = true};
  return {
      {"status",
       "Tell how the run and the daemon are doing, without waiting for a step.",
       {},
       "count, paused, stream, events, rate, tick_rate, step_ms, late_ticks, memory_bytes and "
       "more"},
      {"pause", "Stop stepping."},
      {"resume", "Go on stepping."},
      {"step",
       "Take some steps as fast as possible, and leave the run paused.",
       {{"n", kInteger, "how many; 1 if not given", "ticks", 0, 1e15}}},
      {"rate",
       "Set the pace of the run.",
       {{.name = "hz",
         .type = kNumber,
         .meaning = "0 for flat out",
         .unit = "ticks a second",
         .min = 0,
         .max = kMaxRate,
         .required = true}}},
      {"save",
       "Keep the present state in the run folder, under a name.",
       {name, {"overwrite", kBoolean, "replace this run's save of that name"}}},
      {"load", "Return to a saved state.", {name}, "count", true},
      {"snapshot",
       "Give every agent as it is now.",
       {},
       "snapshot (binary: a message of the topic state)"},
      {"describe",
       "List what the daemon understands.",
       {},
       "commands, keys, metrics, scenarios, limits"},
      {"shutdown", "Stop the daemon."},
  };
}

}  // namespace

const std::vector<CommandSpec>& allCommands() {
  static const std::vector<CommandSpec> kAll = [] {
    std::vector<CommandSpec> all = ownCommands();
    all.insert(all.end(), runCommands().begin(), runCommands().end());
    return all;
  }();
  return kAll;
}

Handling handlingOf(const CommandSpec& command) {
  using enum Handling;
  static const std::map<std::string_view, Handling> kSpecial{
      {"status", kAtOnce},   {"describe", kAtOnce}, {"pause", kUrgent},
      {"reset", kUrgent},    {"load", kUrgent},     {"load_scenario", kUrgent},
      {"shutdown", kUrgent}, {"step", kStepping},   {"metrics", kMeasuring},
      {"save", kSaving}};
  const auto found = kSpecial.find(command.name);
  return found != kSpecial.end() ? found->second : kInTurn;
}

bool mayHaveLargeReply(const CommandSpec& command) {
  const std::string_view name = command.name;
  return name == "snapshot" || name == "observe" || name == "act" || name == "get";
}

void requireOpenToWatchers(const Json& command) {
  if (!command.contains("cmd")) return;
  const auto is_named = [&](const CommandSpec& spec) { return command["cmd"] == spec.name; };
  const auto spec = std::ranges::find_if(allCommands(), is_named);
  if (spec == allCommands().end() || handlingOf(*spec) == Handling::kAtOnce) return;
  if (spec->name == "snapshot") return;
  if (!spec->changes_world && std::ranges::any_of(runCommands(), is_named)) return;
  throw InputError("forbidden", fmt::format("this key may only watch, not '{}'", spec->name));
}

const Json& description() {
  static const Json kDescription = [] {
    Json all = describeAll(allCommands());
    const ClientLimits& limits = clientLimits();
    all["limits"].update({{"json_bytes", limits.json_bytes},
                          {"json_depth", kMaxJsonDepth},
                          {"message_bytes", limits.message_bytes},
                          {"message_parts", kMaxMessageParts},
                          {"waiting_commands", kMaxWaiting},
                          {"waiting_commands_per_client", kMaxWaitingPerClient},
                          {"waiting_bytes", limits.waiting_bytes},
                          {"unread_bytes", limits.unread_bytes},
                          {"unread_bytes_per_client", limits.unread_bytes_per_client},
                          {"connections", limits.connections},
                          {"subscribers", limits.subscribers},
                          {"queued_frame_bytes", limits.queued_frame_bytes},
                          {"queued_event_bytes", limits.queued_event_bytes},
                          {"topics", kMaxTopics}});
    return all;
  }();
  return kDescription;
}

Json refusal(const std::string& code, const std::string& message) {
  return {{"ok", false}, {"error", {{"code", code}, {"message", message}}}};
}

Json refusal(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const InputError& error) {
    return refusal(error.code(), error.what());
  } catch (const StorageError& error) {
    return refusal("storage", error.what());
  } catch (const std::bad_alloc&) {
    return refusal("limit", "there is not enough memory for that");
  } catch (const std::exception& error) {
    return refusal("internal", error.what());
  }
}

}  // namespace flockd
