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
      K("id", kInteger, &T::id, "Given by the run; commands take it.").from(1, kLargestThingId));
  if constexpr (std::is_same_v<T, Goal>) return keys;
  keys.push_back(
      K("name", kText, &T::name, "Commands take it in place of the id. Several may share one."));
  keys.push_back(
      K("lifetime", kInteger, &T::lifetime, "It goes so long after it was added or last moved.")
          .in("ticks")
          .from(1, kLargestWhole));
  keys.push_back(K("age", kInteger, &T::age, "How much of its lifetime has passed.")
                     .in("ticks")
                     .from(0, kLargestWhole));
  return keys;
}

// clang-format off
Keys<Settings> ownWorldKeys() {
  using K = Key<Settings>;
  using S = Settings;
  return {
      K("description", kText, &S::description, "A line on what to watch for."),
      K("world", kPoint, "The size of the world; three numbers make it 3-D. Setting it restarts the run.")
          .in("length").from(1e-6, kLargestLength).byDefault("[1000, 700]"),
      K("origin", kPoint, "The lowest corner of the world. Setting it restarts the run.")
          .in("length").from(-kLargestLength, kLargestLength).byDefault("[0, 0]"),
      K("variables", kObject, "Named numbers. Any number may then be a formula of them, as text. Set one as variables.NAME."),
      K("boundary_mode", kChoice, &S::boundary_mode, "What happens at the edge. With a map, a floor plan or an arena the default is bounce.")
          .oneOf({"wrapping", "bounce", "soft", "clamp"}).byDefault("wrapping").main(),
      K("boundary_margin", kNumber, &S::boundary_margin, "How far from a soft wall its push begins.")
          .in("length").from(0, kLargestLength).slides(0, 400).byDefault("100"),
      K("weights.boundary", kNumber, &S::boundary_weight, "A soft wall's push at the wall, in max_force.")
          .from(0, 1e4).slides(0, 10).byDefault("3"),
      K("seed", kInteger, &S::seed, "Decides every random number. Setting it restarts the run.")
          .from(0, INFINITY).byDefault("1"),
      K("dt", kNumber, &S::dt, "The time that one tick takes. With pedestrians the default is 0.05.")
          .in("time").from(1e-9, 1e4).slides(0.01, 2).byDefault("1"),
      K("species", kList, "Objects with a name, and any of a species' keys, which override the top level."),
      K("arena", kShape, &S::arena, "Agents stay inside it, and steer away from its wall. It gives origin and world, if they are unset. Setting it restarts the run."),
      K("obstacles", kList, "Solid shapes."),
      K("goals", kList, "Named shapes to head for. Of those that share a name, the nearest by path wins; for people, the quickest."),
      K("sources", kList, "Shapes that release agents."),
      K("attractors", kList, "Points that attract or repel."),
      K("food", kList, "Points where agents can eat."),
      K("zones", kList, &S::zones, "Shapes, each with a speed_factor from 0.001 to 10 and perhaps a name. Agents in one move so many times as fast."),
      K("gauges", kList, "Where to measure: objects with a name, and either a line of two points or a shape."),
      K("floor_plan.file", kText, "The walkable area as WKT polygons, relative to the scenario file. It gives origin and world."),
      K("floor_plan.wkt", kText, "The text itself, in place of a file."),
      K("map.file", kText, "A MovingAI grid map, relative to the scenario file. It gives the world's size."),
      K("map.rows", kNames, "The map itself, in place of a file: . G S are free, and @ O T W # are walls."),
      K("map.cell_size", kNumber, "The side of one square of the map.")
          .in("length").from(1e-6, 1e5).byDefault("10"),
      K("path_cell_size", kNumber, &S::path_cell_size, "The side of the largest cells that paths are found on. It need not be set: cells are split at narrow gaps.")
          .in("length").from(1e-6, kLargestLength),
      K("timeline", kList, "Commands, each with the tick to issue it at, or every and perhaps until."),
      K("monitors", kList, "Conditions on the metrics: each has when, and perhaps name, for, every and a command in then."),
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
      K("name", kText, &Goal::name, "What a species' goal names.").required(),
      K("on_arrival", kChoice, &Goal::on_arrival, "Whether an agent stays there or leaves the world.")
          .oneOf({"stay", "leave"}).byDefault("stay"),
      K("label", kText, &Goal::label, "Its name in the metrics. Unset, goals that share a name are numbered: exit_1, exit_2."),
  });
  return kKeys;
}

template <>
const Keys<Source>& thingKeys() {
  using K = Key<Source>;
  static const auto kKeys = withCommonKeys<Source>({
      K("species", kText, &Source::species, "Whom it releases. Unset, the first species."),
      K("rate", kNumber, &Source::rate, "How many it releases, where there is room.")
          .in("agents/time").from(0, 1e6).byDefault("1"),
      K("remaining", kInteger, &Source::remaining, "It stops after so many more.")
          .in("agents").from(0, kLargestWhole),
      K("max_count", kInteger, &Source::max_count, "It waits while the world holds so many.")
          .in("agents").from(0, 1e9).byDefault("1000000"),
      K("owed", kNumber, &Source::owed, "What is due and not yet released.")
          .in("agents").from(0, 1e11),
  });
  return kKeys;
}

template <>
const Keys<Attractor>& thingKeys() {
  using K = Key<Attractor>;
  static const auto kKeys = withCommonKeys<Attractor>({
      K("position", kPoint, &Attractor::position, "Where it is.").required(),
      K("strength", kNumber, &Attractor::strength, "Its pull at the point itself. Below 0 it repels.")
          .from(-100, 100).byDefault("1"),
      K("radius", kNumber, &Attractor::radius, "Its pull fades to nothing at this distance.")
          .in("length").from(0, kLargestLength).byDefault("200"),
  });
  return kKeys;
}

template <>
const Keys<Food>& thingKeys() {
  using K = Key<Food>;
  static const auto kKeys = withCommonKeys<Food>({
      K("position", kPoint, &Food::position, "Where it is. In add_food, a random free place if it is left out.").required(),
      K("amount", kInteger, &Food::amount, "It is gone after so many bites.")
          .in("bites").from(1, kLargestWhole).byDefault("20"),
  });
  return kKeys;
}
// clang-format on

}  // namespace flockd
