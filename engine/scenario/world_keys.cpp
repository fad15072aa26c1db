// The keys of the whole world, and of the things in it.
#include "engine/scenario/key.h"
#include "engine/scenario/task_keys.h"
#include "engine/scenario/view_keys.h"

namespace flockd {
namespace {

using enum Field::Type;

constexpr double kLargestWhole = 0x1p53;

template <class T>
Keys<T> withCommonKeys(Keys<T> keys) {
  using K = Key<T>;
  keys.push_back(
      K("id", kInteger, &T::id, "Assigned automatically. Commands use it to select the object.")
          .from(1, kLargestThingId));
  if constexpr (std::is_same_v<T, Goal>) return keys;
  keys.push_back(K("name", kText, &T::name,
                   "Commands accept it instead of the id. Several objects may share a name."));
  keys.push_back(K("lifetime", kInteger, &T::lifetime,
                   "The object is removed this long after it was added or last moved.")
                     .in("ticks")
                     .from(1, kLargestWhole));
  keys.push_back(K("age", kInteger, &T::age, "How much of the lifetime has passed.")
                     .in("ticks")
                     .from(0, kLargestWhole));
  return keys;
}

// clang-format off
Keys<Settings> ownWorldKeys() {
  using K = Key<Settings>;
  using S = Settings;
  return {
      K("description", kText, &S::description, "One line that describes the scenario."),
      K("world", kPoint, "The size of the world; three numbers make it 3-D. Setting it restarts the run.")
          .in("length").from(1e-6, kLargestLength).byDefault("[1000, 700]"),
      K("origin", kPoint, "The lowest corner of the world. Setting it restarts the run.")
          .in("length").from(-kLargestLength, kLargestLength).byDefault("[0, 0]"),
      K("variables", kObject, "Named numbers. Any number in the scenario may then be a formula of them, written as text. Set one as variables.NAME."),
      K("boundary_mode", kChoice, &S::boundary_mode, "What happens at the edge of the world. With a map, a floor plan or an arena, the default is bounce.")
          .oneOf({"wrapping", "bounce", "soft", "clamp"}).byDefault("wrapping").main(),
      K("boundary_margin", kNumber, &S::boundary_margin, "The distance from the edge at which a soft boundary starts to push.")
          .in("length").from(0, kLargestLength).slides(0, 400).byDefault("100"),
      K("weights.boundary", kNumber, &S::boundary_weight, "The push of a soft boundary at the edge, as a multiple of max_force.")
          .from(0, 1e4).slides(0, 10).byDefault("3"),
      K("seed", kInteger, &S::seed, "The seed of all random numbers. Setting it restarts the run.")
          .from(0, INFINITY).byDefault("1"),
      K("dt", kNumber, &S::dt, "The simulated time of one tick. With pedestrians or a show, the default is 0.05.")
          .in("time").from(1e-9, 1e4).slides(0.01, 2).byDefault("1"),
      K("species", kList, "Each species is an object with a name, and any species keys, which override the top level."),
      K("arena", kShape, &S::arena, "A shape that agents stay inside. They steer away from its wall. It gives origin and world, if those are not set. Setting it restarts the run."),
      K("obstacles", kList, "Solid shapes."),
      K("goals", kList, "Named shapes that agents head for. If several share a name, an agent takes the one with the shortest path, and a person the quickest."),
      K("sources", kList, "Shapes that release agents."),
      K("attractors", kList, "Points that attract or repel."),
      K("food", kList, "Points where agents can eat."),
      K("zones", kList, &S::zones, "Shapes, each with a speed_factor from 0.001 to 10 and an optional name. The factor multiplies the speed of agents inside."),
      K("gauges", kList, "Places to measure at. Each has a name, and either a line of two points or a shape."),
      K("floor_plan.file", kText, "A file with the walkable area as WKT polygons, relative to the scenario file. It gives origin and world."),
      K("floor_plan.wkt", kText, "The WKT text itself, instead of a file."),
      K("map.file", kText, "A MovingAI grid map, relative to the scenario file. It gives the world's size."),
      K("map.rows", kNames, "The map itself, in place of a file: . G S are free, and @ O T W # are walls."),
      K("map.cell_size", kNumber, "The side of one square of the map.")
          .in("length").from(1e-6, 1e5).byDefault("10"),
      K("path_cell_size", kNumber, &S::path_cell_size, "The side of the largest cells in the grid for path finding. You rarely need it, since cells are split at narrow gaps.")
          .in("length").from(1e-6, kLargestLength),
      K("timeline", kList, "Scheduled commands. Each has a tick, or repeats with every and an optional until."),
      K("monitors", kList, "Conditions on the metrics. Each has the key when, and optionally name, for, every and then, which is a command."),
  };
}
// clang-format on

}  // namespace

const Keys<Settings>& worldKeys() {
  static const Keys<Settings> kKeys = [] {
    Keys<Settings> all = ownWorldKeys();
    std::ranges::copy(droneWorldKeys(), std::back_inserter(all));
    std::ranges::copy(taskWorldKeys(), std::back_inserter(all));
    std::ranges::copy(viewWorldKeys(), std::back_inserter(all));
    return all;
  }();
  return kKeys;
}

// clang-format off
template <>
const Keys<Obstacle>& thingKeys() {
  static const auto kKeys = withCommonKeys<Obstacle>({});
  return kKeys;
}

template <>
const Keys<Goal>& thingKeys() {
  using K = Key<Goal>;
  static const auto kKeys = withCommonKeys<Goal>({
      K("name", kText, &Goal::name, "The name that a species' key goal refers to.").required(),
      K("on_arrival", kChoice, &Goal::on_arrival, "Whether an agent that arrives stays there or leaves the world.")
          .oneOf({"stay", "leave"}).byDefault("stay"),
      K("label", kText, &Goal::label, "The goal's name in the metrics. By default, goals that share a name are numbered: exit_1, exit_2."),
  });
  return kKeys;
}

template <>
const Keys<Source>& thingKeys() {
  using K = Key<Source>;
  static const auto kKeys = withCommonKeys<Source>({
      K("species", kText, &Source::species, "The species to release. By default, the first species."),
      K("rate", kNumber, &Source::rate, "The rate at which agents are released, if there is room.")
          .in("agents/time").from(0, 1e6).byDefault("1"),
      K("remaining", kInteger, &Source::remaining, "The source stops after this many more agents.")
          .in("agents").from(0, kLargestWhole),
      K("max_count", kInteger, &Source::max_count, "The source waits while the world has this many agents.")
          .in("agents").from(0, 1e9).byDefault("1000000"),
      K("owed", kNumber, &Source::owed, "Agents that are due but not yet released.")
          .in("agents").from(0, 1e11),
  });
  return kKeys;
}

template <>
const Keys<Attractor>& thingKeys() {
  using K = Key<Attractor>;
  static const auto kKeys = withCommonKeys<Attractor>({
      K("position", kPoint, &Attractor::position, "The position of the attractor.").required(),
      K("strength", kNumber, &Attractor::strength, "The pull at the attractor's own position. A negative strength repels.")
          .from(-100, 100).byDefault("1"),
      K("radius", kNumber, &Attractor::radius, "The pull falls to zero at this distance.")
          .in("length").from(0, kLargestLength).byDefault("200"),
  });
  return kKeys;
}

template <>
const Keys<Food>& thingKeys() {
  using K = Key<Food>;
  static const auto kKeys = withCommonKeys<Food>({
      K("position", kPoint, &Food::position, "The position of the food. In add_food, the default is a random free place.").required(),
      K("amount", kInteger, &Food::amount, "The food is gone after this many bites.")
          .in("bites").from(1, kLargestWhole).byDefault("20"),
  });
  return kKeys;
}
// clang-format on

}  // namespace flockd
