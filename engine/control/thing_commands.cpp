// add_, move_ and remove_ for each kind of thing.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "common/error.h"
#include "common/geometry.h"
#include "engine/control/run_state.h"
#include "engine/scenario/checks.h"
#include "engine/scenario/things.h"

namespace flockd {
namespace {

using enum Field::Type;

template <class T>
std::vector<T>& listOf(Scenery& scenery) {
  return std::get<std::vector<T>&>(std::tie(scenery.obstacles, scenery.goals, scenery.sources,
                                            scenery.attractors, scenery.food));
}

// A CommandSpec holds string views, so generated text is kept here for the life of the program.
std::string_view lasting(std::string text) {
  static std::set<std::string> texts;
  return *texts.insert(std::move(text)).first;
}

// A species cannot head for a name that no goal has.
void forgetMissingGoals(Plan& plan) {
  const auto forget = [&](Json& keys) {
    if (!keys.contains("goal") || !keys["goal"].is_string()) return;
    if (std::ranges::count(plan.scenery.goals, keys["goal"].get<std::string>(), &Goal::name) == 0)
      keys.erase("goal");
  };
  forget(plan.keys);
  if (plan.keys.contains("species"))
    std::for_each(plan.keys["species"].begin(), plan.keys["species"].end(), forget);
}

template <class T>
struct ThingCommands {
  static constexpr bool kShapesPaths = std::is_same_v<T, Obstacle> || std::is_same_v<T, Goal>;

  std::string kind;

  Json finish(const Request& request, Json reply = Json::object()) const {
    if (kHasShape<T>) ++request.run.revision;
    return kShapesPaths ? withPathWarnings(request.run, std::move(reply)) : reply;
  }

  Json add(const Request& request) const {
    Run::State& run = request.run;
    Json object = request.command[kind];
    if (std::is_same_v<T, Food> && !object.contains("position")) {
      object["position"] =
          positionToJson(run.world.randomFreePoint(run.next_thing_id), run.world.space());
    }
    T thing = readThing<T>(object, run.world.space(), run.world.settings().variables, kind);
    uint64_t next_id = run.next_thing_id;
    thing.id = takeThingId(next_id);
    // What passes by itself is no setting, so `reset` does not bring it back.
    const bool passes = thing.lifetime || std::is_same_v<T, Food>;
    addTo(run, thing, passes ? Origin::kItself : request.origin);
    run.next_thing_id = next_id;
    return finish(request, {{kind + "_id", thing.id}});
  }

  void addTo(Run::State& run, const T& thing, Origin origin) const {
    const auto edit = [&](Plan& plan) {
      listOf<T>(plan.scenery).push_back(thing);
      // The plan that `reset` starts from may have other values of the variables.
      if (!thing.formulas.empty()) plan.evaluateFormulas();
    };
    if constexpr (requires { run.world.add(thing); }) {
      if (!thing.formulas.empty()) return run.change({edit}, origin);
      // No key depends on these, so the plans need not be copied and checked.
      checkThingCount(
          kind, 1 + (std::is_same_v<T, Food> ? run.world.things().food.size()
                                             : run.world.settings().scenery.obstacles.size()));
      std::vector<T>* given =
          origin == Origin::kOutside ? &listOf<T>(run.editGivenScenery()) : nullptr;
      const bool stays = given != nullptr && given->size() < mostThingsOf(kind);
      if (stays) given->push_back(thing);
      try {
        run.world.add(thing);
      } catch (...) {
        if (stays) given->pop_back();
        throw;
      }
    } else {
      run.change({edit}, origin);
    }
  }

  // Calls change(things, is_meant) on the plan's list, if it holds one that the command means.
  void changeMeant(const Request& request, auto change) const {
    const Json& command = request.command;
    const bool by_name = command.contains("name");
    if (by_name == command.contains(kind + "_id"))
      throw InputError("missing_key", fmt::format("give either '{}_id' or 'name'", kind));
    const Json& which = command[by_name ? "name" : kind + "_id"];
    const auto is_meant = [&](const Thing& thing) {
      return by_name ? thing.name == which.get<std::string>() : thing.id == which.get<uint64_t>();
    };
    const auto edit = [&](Plan& plan) {
      if (std::ranges::none_of(listOf<T>(plan.scenery), is_meant)) {
        throw InputError("unknown_" + kind,
                         fmt::format("no {} has the {} {}", kind, by_name ? "name" : "id",
                                     excerpt(toText(which))));
      }
      change(listOf<T>(plan.scenery), is_meant);
      if constexpr (std::is_same_v<T, Goal>) forgetMissingGoals(plan);
    };
    request.run.change({edit}, request.origin);
  }

  Json move(const Request& request) const {
    const Space space = request.run.world.space();
    const Vec3 position = readPosition(request.command["position"], space, "position");
    if constexpr (std::is_same_v<T, Food>) requireInside(space, position, "position");
    changeMeant(request, [&](std::vector<T>& things, auto is_meant) {
      for (T& thing : things) {
        if (!is_meant(thing)) continue;
        thing.age = 0;
        thing.formulas.clear();
        if constexpr (kHasShape<T>) {
          // Read back, so that what is kept is a shape that a checkpoint can hold.
          thing.shape = readShape(
              toJson(shifted(thing.shape, position - middleOf(thing.shape)), space), space, kind);
        } else {
          thing.position = position;
        }
      }
    });
    return finish(request);
  }

  Json remove(const Request& request) const {
    changeMeant(request,
                [](std::vector<T>& things, auto is_meant) { std::erase_if(things, is_meant); });
    return finish(request);
  }

  void declare(std::vector<CommandSpec>& commands) const {
    const auto words = [&](std::string_view pattern) {
      return lasting(fmt::format(fmt::runtime(pattern), kind));
    };
    const Field thing{.name = words("{}"),
                      .type = kHasShape<T> ? kShape : kObject,
                      .meaning = "Its keys, as in a scenario.",
                      .required = true};
    const Field id{.name = words("{}_id"),
                   .type = kInteger,
                   .meaning = "The id that it got when it was added.",
                   .min = 0};
    const Field name{"name", kText, "Selects all that have this name, instead of an id."};
    const Field position{.name = "position",
                         .type = kPoint,
                         .meaning = "The new position of its centre.",
                         .required = true};
    commands.push_back({.name = words("add_{}"),
                        .meaning = words("Adds one {}."),
                        .arguments = {thing},
                        .gives = id.name,
                        .changes_world = true,
                        .handler = std::bind_front(&ThingCommands::add, *this)});
    commands.push_back({.name = words("move_{}"),
                        .meaning = words("Moves the {}, and restarts its lifetime."),
                        .arguments = {id, name, position},
                        .changes_world = true,
                        .handler = std::bind_front(&ThingCommands::move, *this)});
    commands.push_back({.name = words("remove_{}"),
                        .meaning = words("Removes the {}."),
                        .arguments = {id, name},
                        .changes_world = true,
                        .handler = std::bind_front(&ThingCommands::remove, *this)});
  }
};

}  // namespace

std::vector<CommandSpec> thingCommands() {
  std::vector<CommandSpec> commands;
  const Scenery none;
  forEachKind([&]<class T>(const char* kind,
                           const std::vector<T>&) { ThingCommands<T>{kind}.declare(commands); },
              none);
  return commands;
}

}  // namespace flockd
