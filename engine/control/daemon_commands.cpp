#include "engine/control/daemon_commands.h"

#include "common/json.h"

namespace flockd {
namespace {

Json describeDaemon(const DaemonInfo& daemon) {
  Json reply = daemon.description();
  reply["tick"] = daemon.status.at("tick");
  return reply;
}

Json saveRun(RunHost& host, const Json& command) {
  host.startSave(command.at("name"), command.value("overwrite", false));
  return {};
}

}  // namespace

std::vector<CommandSpec> daemonCommands() {
  using enum Field::Type;
  using enum Scheduling;
  const Field name{.name = "name", .type = kText, .meaning = "the save's name", .required = true};
  return {
      {.name = "status",
       .meaning = "Tell how the run and the daemon are doing, without waiting for a step.",
       .gives = "count, paused, stream, events, rate, tick_rate, step_ms, late_ticks, "
                "memory_bytes and more",
       .open_to_watchers = true,
       .scheduling = kImmediate,
       .handler = [](const DaemonInfo& daemon) { return daemon.status; }},
      {.name = "pause",
       .meaning = "Stop stepping.",
       .scheduling = kUrgent,
       .handler = [](const Json&) { return PaceChange{.paused = true}; }},
      {.name = "resume",
       .meaning = "Go on stepping.",
       .handler = [](const Json&) { return PaceChange{.paused = false}; }},
      {.name = "step",
       .meaning = "Take some steps as fast as possible, and leave the run paused.",
       .arguments = {{"n", kInteger, "how many; 1 if not given", "ticks", 0, 1e15}},
       .scheduling = kStepping,
       .handler =
           [](const Json& command) {
             return PaceChange{.steps = command.value("n", uint64_t{1})};
           }},
      {.name = "rate",
       .meaning = "Set the pace of the run.",
       .arguments = {{.name = "hz",
                      .type = kNumber,
                      .meaning = "0 for flat out",
                      .unit = "ticks a second",
                      .min = 0,
                      .max = kMaxRate,
                      .required = true}},
       .handler =
           [](const Json& command) { return PaceChange{.rate = command.at("hz").get<double>()}; }},
      {.name = "save",
       .meaning = "Keep the present state in the run folder, under a name.",
       .arguments = {name, {"overwrite", kBoolean, "replace this run's save of that name"}},
       .scheduling = kSaving,
       .handler = saveRun},
      {.name = "load",
       .meaning = "Return to a saved state.",
       .arguments = {name},
       .gives = "count",
       .changes_world = true,
       .journals_file = true,
       .scheduling = kUrgent,
       .handler = [](RunHost& host, const Json& command) { return host.load(command.at("name")); }},
      {.name = "snapshot",
       .meaning = "Give every agent as it is now.",
       .gives = "snapshot (binary: a message of the topic state)",
       .open_to_watchers = true,
       .may_have_large_reply = true,
       .handler = [](RunHost& host, const Json&) { return host.snapshot(); }},
      {.name = "describe",
       .meaning = "List what the daemon understands.",
       .gives = "commands, keys, metrics, scenarios, limits",
       .open_to_watchers = true,
       .scheduling = kImmediate,
       .handler = describeDaemon},
      {.name = "shutdown",
       .meaning = "Stop the daemon.",
       .scheduling = kUrgent,
       .handler = [](const Json&) { return PaceChange{.shuts_down = true}; }},
  };
}

}  // namespace flockd
