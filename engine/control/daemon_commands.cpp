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
  const Field name{
      .name = "name", .type = kText, .meaning = "The name of the save.", .required = true};
  return {
      {.name = "status",
       .meaning = "Returns the status of the run and the daemon, without waiting for a step.",
       .gives = "count, paused, stream, events, rate, tick_rate, step_ms, late_ticks, "
                "memory_bytes and more",
       .open_to_watchers = true,
       .scheduling = kImmediate,
       .handler = [](const DaemonInfo& daemon) { return daemon.status; }},
      {.name = "pause",
       .meaning = "Pauses the run.",
       .scheduling = kUrgent,
       .handler = [](const Json&) { return PaceChange{.paused = true}; }},
      {.name = "resume",
       .meaning = "Continues a paused run.",
       .handler = [](const Json&) { return PaceChange{.paused = false}; }},
      {.name = "step",
       .meaning = "Takes a number of steps as fast as possible, and leaves the run paused.",
       .arguments = {{"n", kInteger, "The number of steps; 1 by default.", "ticks", 0, 1e15}},
       .scheduling = kStepping,
       .handler =
           [](const Json& command) {
             return PaceChange{.steps = command.value("n", uint64_t{1})};
           }},
      {.name = "rate",
       .meaning = "Sets the number of ticks per second of real time.",
       .arguments = {{.name = "hz",
                      .type = kNumber,
                      .meaning = "0 means as fast as possible.",
                      .unit = "ticks a second",
                      .min = 0,
                      .max = kMaxRate,
                      .required = true}},
       .handler =
           [](const Json& command) { return PaceChange{.rate = command.at("hz").get<double>()}; }},
      {.name = "save",
       .meaning = "Saves the current state in the run folder, under a name.",
       .arguments = {name,
                     {"overwrite", kBoolean,
                      "Replaces an existing save of that name in this run."}},
       .scheduling = kSaving,
       .handler = saveRun},
      {.name = "load",
       .meaning = "Restores a saved state.",
       .arguments = {name},
       .gives = "count",
       .changes_world = true,
       .journals_file = true,
       .scheduling = kUrgent,
       .handler = [](RunHost& host, const Json& command) { return host.load(command.at("name")); }},
      {.name = "snapshot",
       .meaning = "Returns the current state of every agent.",
       .gives = "snapshot (binary: a message of the topic state)",
       .open_to_watchers = true,
       .may_have_large_reply = true,
       .handler = [](RunHost& host, const Json&) { return host.snapshot(); }},
      {.name = "describe",
       .meaning = "Lists the daemon's commands, keys, metrics, scenarios and limits.",
       .gives = "commands, keys, metrics, scenarios, limits",
       .open_to_watchers = true,
       .scheduling = kImmediate,
       .handler = describeDaemon},
      {.name = "shutdown",
       .meaning = "Stops the daemon.",
       .scheduling = kUrgent,
       .handler = [](const Json&) { return PaceChange{.shuts_down = true}; }},
  };
}

}  // namespace flockd
