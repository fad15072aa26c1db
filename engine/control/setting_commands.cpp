// The commands that read or change the scenario's keys.
#include <algorithm>

#include "common/error.h"
#include "engine/control/run_state.h"
#include "engine/scenario/key.h"
#include "engine/scenario/named_files.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/things.h"
#include "engine/scenario/variables.h"

namespace flockd {
namespace {

using enum Field::Type;

Json restartWith(Run::State& run, const Json& values) {
  Json scenario = run.given->scenario(true);
  for (const auto& [key, value] : values.items()) setKey(scenario, key, value);
  run.restart(scenario);
  return withPathWarnings(run);
}

Json resetRun(const Request& request) {
  const Json& command = request.command;
  request.run.reset(command.contains("seed") ? std::optional(command["seed"].get<uint64_t>())
                                             : std::nullopt);
  return withPathWarnings(request.run);
}

Json loadAnother(const Request& request) {
  const Json& command = request.command;
  if (command.contains("name") == command.contains("scenario"))
    throw InputError("missing_key", "load_scenario takes either 'name' or 'scenario'");
  Json scenario = command.contains("name") ? shippedScenario(command["name"]) : command["scenario"];
  if (command.contains("files")) {
    readNamedFiles(scenario, [&files = command["files"]](const std::string& name) -> std::string {
      if (files.contains(name) && files[name].is_string()) return files[name];
      if (files.contains(name) && files[name].is_binary())
        return {files[name].get_binary().begin(), files[name].get_binary().end()};
      throw InputError("missing_key", "'files' has no content for '" + excerpt(name) + "'");
    });
  }
  request.run.restart(scenario);
  return withPathWarnings(request.run);
}

Json getScenario(const Request& request) {
  Json reply;
  reply["scenario"] = resolvedScenario(request.run.live());
  reply["given"] = request.run.given->scenario(false);
  return reply;
}

// Setting a count brings the flock to it, even where the key had that value already.
Names speciesCounted(const Run::State& run, const Json& values) {
  Names names;
  const Json& keys = run.bare->keys;
  const std::vector<Species>& species = run.world.settings().species;
  for (size_t i = 0; i < species.size(); ++i) {
    const bool inherits = !keys.contains("species") || keys["species"].is_null() ||
                          !keys["species"][i].contains("count");
    if ((inherits && values.contains("count")) ||
        values.contains("species." + species[i].name + ".count"))
      names.push_back(species[i].name);
  }
  return names;
}

bool always(const Json& /*command*/) { return true; }

bool setsRestartingKey(const Json& command) {
  const auto items = command["values"].items();
  return std::any_of(items.begin(), items.end(),
                     [](const auto& item) { return keyRestartsRun(item.key()); });
}

void checkSetAhead(const Json& command) {
  for (const auto& [key, value] : command["values"].items()) {
    // A species may be added before the command is due, so its keys are checked only then.
    const KeyFacts* facts = key.starts_with("species.") ? nullptr : lookUpKey(key, false, "");
    if (facts != nullptr && !value.is_null()) checkValue(facts->field, value, key);
  }
}

void setVariables(Json& keys, const Json& values) {
  for (const auto& [key, value] : values.items()) {
    if (isVariableKey(key)) setKey(keys, key, value);
  }
}

// The values of the keys that restart the run, some of which may be formulas.
Json restartingValues(const Json& keys) {
  Json restarting = Json::object();
  for (const auto& [key, value] : keys.items()) {
    if (keyRestartsRun(key)) restarting[key] = value;
  }
  restarting = keysWithNumbers(restarting, readVariables(keys));
  restarting.erase("variables");
  return restarting;
}

Json setKeys(const Request& request) {
  Run::State& run = request.run;
  const Json& values = request.command["values"];
  if (setsRestartingKey(request.command)) return restartWith(run, values);

  const auto items = values.items();
  const bool sets_variables = std::any_of(
      items.begin(), items.end(), [](const auto& item) { return isVariableKey(item.key()); });
  Variables variables = run.world.settings().variables;
  if (sets_variables) {
    Json changed = run.bare->keys;
    setVariables(changed, values);
    if (restartingValues(changed) != restartingValues(run.bare->keys)) {
      if (request.origin == Origin::kOutside) return restartWith(run, values);
      throw InputError(
          "bad_value",
          "a timeline or monitor may not change a variable that the world or the seed depends on");
    }
    variables = readVariables(changed);
  }

  Json keys = values;
  Scenery lists;
  uint64_t next_id = run.next_thing_id;
  readThings(values, run.world.space(), variables, next_id, lists);
  forEachKind([&](const char* kind, auto&) { keys.erase(listKeyOf(kind)); }, lists);
  std::vector<Edit> edits;
  for (auto item = keys.begin(); item != keys.end(); ++item) {
    if (!isVariableKey(item.key()))
      edits.emplace_back([item](Plan& plan) { plan.set(item.key(), *item); });
  }
  const auto replace_lists = [&](Plan& plan) {
    forEachKind(
        [&](const char* kind, auto& things, const auto& list) {
          if (values.contains(listKeyOf(kind))) things = list;
        },
        plan.scenery, lists);
    numberThings(plan.scenery, next_id);  // refuses an id that is taken
    if (variables.empty()) return;
    setVariables(plan.keys, values);
    plan.evaluateFormulas();
  };
  if (keys.size() < values.size()) edits.emplace_back(replace_lists);
  if (sets_variables) {
    edits.emplace_back([&](Plan& plan) {
      setVariables(plan.keys, values);
      plan.evaluateFormulas();
    });
  }
  try {
    run.change(edits, request.origin, speciesCounted(run, values));
  } catch (const InputError& error) {
    // Drones cannot jump to another plan in the air.
    if (error.code() != "off_plan" || request.origin != Origin::kOutside) throw;
    return restartWith(run, values);
  }
  run.next_thing_id = next_id;
  ++run.revision;
  const bool reroutes =
      sets_variables || std::any_of(items.begin(), items.end(), [](const auto& item) {
        return !item.value().is_number() || item.key().starts_with("safety.");
      });
  return reroutes ? withPathWarnings(run) : Json::object();
}

Json addSpecies(const Request& request) {
  const Json& species = request.command["species"];
  const Json name = species.value("name", Json());
  std::vector<Edit> edits{[&](Plan& plan) {
    speciesListOf(plan.keys).push_back({{"name", name}});
  }};
  for (auto item = species.begin(); item != species.end(); ++item) {
    edits.emplace_back([&, item](Plan& plan) {
      Json& list = speciesListOf(plan.keys);
      const auto is_named = [&](const Json& one) { return one["name"] == name; };
      const auto found = std::find_if(list.rbegin(), list.rend(), is_named);
      if (found == list.rend()) throw InputError("unknown_species", "it has not been added");
      (*found)[item.key()] = *item;
    });
  }
  request.run.change(edits, request.origin);
  ++request.run.revision;
  return withPathWarnings(request.run);
}

Json removeSpecies(const Request& request) {
  const std::string name = request.command["name"];
  request.run.world.settings().speciesNamed(name);
  const auto edit = [&](Plan& plan) {
    auto& list = speciesListOf(plan.keys).get_ref<Json::array_t&>();
    const std::string first = list.front()["name"];
    std::erase_if(list, [&](const Json& species) { return species["name"] == name; });
    if (list.empty())
      throw InputError("bad_value", "the last species cannot be removed; set its count to 0");
    forgetMissingSpecies(plan.keys);
    std::erase_if(plan.scenery.sources,
                  [&](const Source& source) { return source.species.value_or(first) == name; });
  };
  request.run.change({edit}, request.origin);
  ++request.run.revision;
  return Json::object();
}

}  // namespace

bool keyRestartsRun(std::string_view key) {
  const std::string_view group = key.substr(0, key.find('.'));
  return key == "world" || key == "origin" || key == "seed" || key == "arena" || group == "map" ||
         group == "floor_plan" || group == "show";
}

std::vector<CommandSpec> settingCommands() {
  return {
      {.name = "get",
       .meaning = "Returns the scenario.",
       .gives = "scenario, with the current value of every key; given, with only the keys that "
                "were set, which reset starts from",
       .open_to_watchers = true,
       .may_have_large_reply = true,
       .handler = getScenario},
      {.name = "set",
       .meaning = "Sets keys. If one value is invalid, none is set. count adds or removes agents. "
                  "world, origin, seed, arena, map, floor_plan and show restart the run, and so "
                  "does a change to the part of a show that has been flown.",
       .arguments = {{.name = "values",
                      .type = kObject,
                      .meaning = "Dotted keys and their values. Null returns a key to its default.",
                      .required = true}},
       .changes_world = true,
       .restarts = setsRestartingKey,
       .check_ahead = checkSetAhead,
       .handler = setKeys},
      {.name = "reset",
       .meaning = "Restarts at tick 0 with the current settings, without the changes that the "
                  "timeline made.",
       .arguments = {{.name = "seed", .type = kInteger, .meaning = "A new seed.", .min = 0}},
       .changes_world = true,
       .scheduling = Scheduling::kUrgent,
       .restarts = always,
       .handler = resetRun},
      {.name = "load_scenario",
       .meaning = "Starts another scenario at tick 0.",
       .arguments = {{"name", kText, "The name of a shipped scenario."},
                     {"scenario", kObject, "The scenario itself, instead of a name."},
                     {"files", kObject,
                      "The content of each file that the scenario names, as text or binary."}},
       .changes_world = true,
       .scheduling = Scheduling::kUrgent,
       .restarts = always,
       .handler = loadAnother},
      {.name = "add_species",
       .meaning = "Adds a species, and places its agents.",
       .arguments = {{.name = "species",
                      .type = kObject,
                      .meaning = "Its keys, as in a scenario.",
                      .required = true}},
       .changes_world = true,
       .handler = addSpecies},
      {.name = "remove_species",
       .meaning = "Removes a species, with its agents and its sources.",
       .arguments = {{.name = "name",
                      .type = kText,
                      .meaning = "The name of the species.",
                      .required = true}},
       .changes_world = true,
       .handler = removeSpecies},
  };
}

}  // namespace flockd
