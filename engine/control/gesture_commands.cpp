// `batch`, and the commands that say what a gesture in a viewer means.
#include <fmt/core.h>

#include <algorithm>

#include "common/all_or_nothing.h"
#include "common/error.h"
#include "engine/control/run_state.h"

namespace flockd {
namespace {

using enum Field::Type;

constexpr const char* kPredatorName = "predator";

// Calls visit(spec, command) for each command of a batch, and names the one that is at fault.
void forEachInBatch(const Json& commands, auto visit) {
  for (size_t i = 0; i < commands.size(); ++i) {
    try {
      const CommandSpec& spec = checkCommand(allCommands(), commands[i]);
      if (!std::holds_alternative<RunHandler>(spec.handler) || !spec.changes_world ||
          spec.takes_step) {
        throw InputError(
            "bad_command",
            fmt::format("a batch may contain only edits, and '{}' is not an edit", spec.name));
      }
      // Each would keep a copy of the world.
      if (spec.name == "batch")
        throw InputError("bad_command", "a batch may not contain another batch");
      visit(spec, commands[i]);
    } catch (const InputError& error) {
      throw error.within(fmt::format("commands[{}]", i));
    }
  }
}

void checkBatchAhead(const Json& batch) {
  forEachInBatch(batch["commands"], [](const CommandSpec& spec, const Json& command) {
    if (spec.check_ahead != nullptr) spec.check_ahead(command);
  });
}

bool batchRestarts(const Json& batch) {
  bool restarts = false;
  forEachInBatch(batch["commands"], [&](const CommandSpec& spec, const Json& command) {
    restarts |= spec.restarts != nullptr && spec.restarts(command);
  });
  return restarts;
}

uint64_t agentsAddedByBatch(const Json& batch) {
  uint64_t agents = 0;
  forEachInBatch(batch["commands"], [&](const CommandSpec& spec, const Json& command) {
    agents += spec.agents_added != nullptr ? spec.agents_added(command) : 0;
  });
  return agents;
}

// Only the warnings on the world that the last command leaves are of use.
Json applyBatch(const Request& request) {
  return allOrNothing(request.run, [&] {
    Json replies = Json::array();
    bool has_warned = false;
    forEachInBatch(request.command["commands"], [&](const CommandSpec&, const Json& command) {
      replies.push_back(executeCommand({request.run, command, request.origin}));
      has_warned |= replies.back().contains("warnings");
    });
    Json reply{{"replies", std::move(replies)}};
    return has_warned ? withPathWarnings(request.run, std::move(reply)) : reply;
  });
}

// Applies all of the commands or none, and gives the reply of the last.
Json applyParts(const Request& request, const std::vector<Json>& commands) {
  return allOrNothing(request.run, [&] {
    Json reply;
    for (const Json& command : commands)
      reply = executeCommand({request.run, command, request.origin});
    return reply;
  });
}

Json commandWith(const char* name, const char* argument, Json value) {
  return {{"cmd", name}, {argument, std::move(value)}};
}

uint32_t speciesMeant(const Request& request) {
  const Json& command = request.command;
  return command.contains("species") ? request.run.world.settings().speciesNamed(command["species"])
                                     : 0;
}

// A scenario with no list of species keeps its keys at the top level.
std::string keyOfSpecies(const Run::State& run, const Species& species, const std::string& key) {
  return run.bare->keys.contains("species") ? "species." + species.name + "." + key : key;
}

Json sendingTo(const Run::State& run, const Species& species, const std::string& goal,
               bool keeps_waypoints) {
  Json values{{keyOfSpecies(run, species, "goal"), goal}};
  if (!species.waypoints.empty() && !keeps_waypoints)
    values[keyOfSpecies(run, species, "waypoints")] = Json::array();
  if (species.loop_waypoints) values[keyOfSpecies(run, species, "loop_waypoints")] = false;
  return commandWith("set", "values", values);
}

Json setGoal(const Request& request) {
  const Settings& settings = request.run.world.settings();
  const Species& species = settings.species[speciesMeant(request)];
  const std::string name = species.name + "-goal";
  Json goal = request.command["region"];
  goal["name"] = name;
  std::vector<Json> commands{commandWith("add_goal", "goal", goal),
                             sendingTo(request.run, species, name, /*keeps_waypoints=*/false)};
  if (std::ranges::count(settings.scenery.goals, name, &Goal::name) > 0)
    commands.insert(commands.begin(), commandWith("remove_goal", "name", name));
  return applyParts(request, commands);
}

// It takes the name of the exits that the species has, so that each agent can choose among them.
Json addExit(const Request& request) {
  const Settings& settings = request.run.world.settings();
  const Species& species = settings.species[speciesMeant(request)];
  const bool has_exits = std::ranges::any_of(settings.scenery.goals, [&](const Goal& goal) {
    return goal.name == species.goal && goal.on_arrival == Arrival::kLeave;
  });
  const std::string name = has_exits ? species.goal.value_or("") : "exit";
  Json exit = request.command["region"];
  exit.update({{"name", name}, {"on_arrival", "leave"}});
  const uint64_t id = request.run.next_thing_id;
  Json reply =
      applyParts(request, {commandWith("add_goal", "goal", exit),
                           sendingTo(request.run, species, name, !species.loop_waypoints)});
  reply["goal_id"] = id;
  return reply;
}

// A species has one `start`, so each further group is a `spawn` at tick 0 of the timeline.
Json addGroup(const Request& request) {
  Run::State& run = request.run;
  const uint32_t index = speciesMeant(request);
  const Species species = run.world.settings().species[index];
  const Json &region = request.command["region"], &count = request.command["count"];
  const auto tables = run.world.tables();
  if (species.count == 0 && std::ranges::none_of(tables, [&](const Agents* table) {
        return std::ranges::count(table->species, index) > 0;
      })) {
    const Json values{{keyOfSpecies(run, species, "start"), region},
                      {keyOfSpecies(run, species, "count"), count}};
    return executeCommand({run, commandWith("set", "values", values), request.origin});
  }
  Json spawn{{"cmd", "spawn"}, {"species", species.name}, {"region", region}, {"count", count}};
  return allOrNothing(run, [&] {
    executeCommand({run, spawn, request.origin});
    spawn["tick"] = 0;
    const auto edit = [&](Plan& plan) {
      Json timeline = *plan.timeline;
      timeline.push_back(spawn);
      plan.set("timeline", timeline);
    };
    if (request.origin == Origin::kOutside) run.change({edit}, request.origin);
    ++run.revision;
    return withPathWarnings(run);
  });
}

// Faster and farther-sighted than the prey, but no more agile, so that a chase can go either way.
std::vector<Json> commandsToMakePredators(const Settings& settings) {
  Json prey, fears;
  double speed = 0, sight = 0;
  for (const Species& species : settings.species) {
    prey.push_back(species.name);
    (fears["species." + species.name + ".flees"] = species.flees).push_back(kPredatorName);
    speed = std::max(speed, species.max_speed);
    sight = std::max(sight, species.perception_radius);
  }
  const Json predator{{"name", kPredatorName},
                      {"count", 0},
                      {"law", "reynolds"},
                      {"color", "#f0703c"},
                      {"chases", prey},
                      {"max_speed", 1.25 * speed},
                      {"perception_radius", 3 * sight}};
  return {commandWith("add_species", "species", predator), commandWith("set", "values", fears)};
}

Json releasePredator(const Request& request) {
  const Settings& settings = request.run.world.settings();
  const auto hunter = std::ranges::find_if(
      settings.species, [](const Species& species) { return !species.chases.empty(); });
  const bool has_hunter = hunter != settings.species.end();
  std::vector<Json> commands = has_hunter ? std::vector<Json>() : commandsToMakePredators(settings);
  commands.push_back({{"cmd", "spawn"},
                      {"species", has_hunter ? hunter->name : kPredatorName},
                      {"position", request.command["position"]}});
  return applyParts(request, commands);
}

}  // namespace

std::vector<CommandSpec> gestureCommands() {
  const Field region{.name = "region", .type = kShape, .meaning = "A shape.", .required = true};
  const Field species{"species", kText, "The first species by default."};
  return {
      {.name = "batch",
       .meaning = "Applies several edits between two steps. If one fails, none is applied.",
       .arguments = {{.name = "commands",
                      .type = kList,
                      .meaning = "The commands, in the order to apply them.",
                      .required = true}},
       .gives = "replies",
       .changes_world = true,
       .restarts = batchRestarts,
       .agents_added = agentsAddedByBatch,
       .check_ahead = checkBatchAhead,
       .handler = applyBatch},
      {.name = "set_goal",
       .meaning = "Sends a species to a region. This replaces its goal and waypoints.",
       .arguments = {region, species},
       .changes_world = true,
       .handler = setGoal},
      {.name = "add_exit",
       .meaning = "Adds a goal where agents leave the world, and lets a species head for it.",
       .arguments = {region, species},
       .gives = "goal_id",
       .changes_world = true,
       .handler = addExit},
      {.name = "add_group",
       .meaning = "Adds agents, and writes them into the scenario, so that reset brings them back.",
       .arguments = {region,
                     {"count", kInteger, "The number of agents.", "agents", 1, 1e7, {}, true},
                     species},
       .changes_world = true,
       .agents_added = [](const Json& command) { return command["count"].get<uint64_t>(); },
       .handler = addGroup},
      {.name = "release_predator",
       .meaning = "Adds a predator. If there is no predator species, it first adds one that all "
                  "others flee.",
       .arguments = {{.name = "position", .type = kPoint, .meaning = "Where.", .required = true}},
       .gives = "ids",
       .changes_world = true,
       .agents_added = [](const Json&) { return uint64_t{1}; },
       .handler = releasePredator},
  };
}

}  // namespace flockd
