// The keys of a species. Each may also stand at the top level, for every species.
#include <fmt/core.h>

#include <algorithm>

#include "engine/scenario/key.h"
#include "engine/scenario/task_keys.h"
#include "engine/scenario/view_keys.h"
#include "engine/sim/neighbours/box_tree.h"

namespace flockd {
namespace {

using enum Field::Type;
using S = Species;
using SpeciesKey = Key<Species>;

constexpr double kLargestWeight = 1e4;

Names lawNames() {
  Names names;
  for (const LawFacts& law : lawFacts()) names.emplace_back(law.name);
  return names;
}

SpeciesKey distance(std::string_view name, double NumericKeys::*member, std::string_view meaning) {
  return SpeciesKey(name, kNumber, member, meaning)
      .in("length")
      .from(0, kLargestLength)
      .slides(0, 200);
}

SpeciesKey speed(std::string_view name, double NumericKeys::*member, std::string_view meaning) {
  return SpeciesKey(name, kNumber, member, meaning)
      .in("length/time")
      .from(0, kLargestLength)
      .slides(0, 10);
}

SpeciesKey force(std::string_view name, double NumericKeys::*member, std::string_view meaning) {
  return SpeciesKey(name, kNumber, member, meaning).in("length/time^2").from(0, kLargestLength);
}

SpeciesKey weight(std::string_view name, double NumericKeys::*member, std::string_view meaning) {
  return SpeciesKey(name, kNumber, member, meaning)
      .from(-kLargestWeight, kLargestWeight)
      .slides(0, 10);
}

// clang-format off
Keys<S> flockingKeys() {
  using K = SpeciesKey;
  return {
      K("color", kText, &S::color, "As #rrggbb. Unset, each species gets its own."),
      K("count", kInteger, &S::count, "How many are placed at the start. Setting it adds or removes agents.")
          .in("agents").from(0, 2e9).slides(0, 100000).byDefault("500").main(),
      K("law", kChoice, &S::law, "How neighbours steer an agent.")
          .oneOf(lawNames()).byDefault("reynolds").main(),
      distance("perception_radius", &S::perception_radius, "How far it sees.").main()
          .byDefault("50"),
      distance("separation_radius", &S::separation_radius, "It steers away from those within this.").main()
          .follows("0.4 of perception_radius", [](const S& s) { return 0.4 * s.perception_radius; }),
      distance("alignment_radius", &S::alignment_radius, "It matches the heading of those within this.")
          .follows("perception_radius", [](const S& s) { return s.perception_radius; }),
      distance("cohesion_radius", &S::cohesion_radius, "It steers towards those within this.")
          .follows("perception_radius", [](const S& s) { return s.perception_radius; }),
      K("nearest_neighbors", kInteger, &S::nearest_neighbors, "It heeds so many of its nearest flockmates, however far they are; separation keeps its radius. At 0, and for people, the radii decide.")
          .in("agents").from(0, kMostNearestNeighbours).slides(0, 20).byDefault("0"),
      K("fov", kNumber, &S::fov, "Its field of view, centred on its heading.")
          .in("degrees").from(0, 360).slides(0, 360).byDefault("360"),
      weight("weights.separation", &S::separation_weight, "How much it minds crowding.")
          .slides(0, 5).byDefault("1.5").main(),
      weight("weights.alignment", &S::alignment_weight, "How much it matches headings.")
          .slides(0, 5).byDefault("1").main(),
      weight("weights.cohesion", &S::cohesion_weight, "How much it seeks company.")
          .slides(0, 5).byDefault("1").main(),
      speed("max_speed", &S::max_speed, "Its top speed; under vicsek and couzin, its only one.").main()
          .byDefault("3"),
      speed("min_speed", &S::min_speed, "It never flies slower.")
          .follows("half of max_speed", [](const S& s) { return s.max_speed / 2; }),
      force("max_force", &S::max_force, "The most that one rule steers it, before its weight.").slides(0, 1).main()
          .byDefault("0.05"),
      K("noise", kNumber, &S::noise, "A random turn each tick: the width of its range, or under couzin its deviation.")
          .in("radians").from(0, 100).slides(0, 6.3).main()
          .byDefault("0"),
      K("max_turn_rate", kNumber, &S::max_turn_rate, "The fastest that it turns.")
          .in("degrees/time").from(0, 1e9).slides(0, 180),
      K("start", kShape, &S::start, "Where it is placed. Unset, anywhere."),
      speed("start_speed", &S::start_speed, "Its speed when it is placed.")
          .follows("max_speed", [](const S& s) { return s.max_speed; }),
      K("start_delay", kNumber, &S::start_delay, "It stands still for so long after it is placed.")
          .in("time").from(0, 1e9).slides(0, 120).byDefault("0"),
      K("flocks_with", kNames, &S::flocks_with, "The species that it aligns and coheres with. Unset, its own; for people, all who walk the same way."),
      K("keeps_clear_of", kNames, &S::keeps_clear_of, "The species that it separates from. Unset, all but its prey."),
  };
}

Keys<S> livingKeys() {
  using K = SpeciesKey;
  return {
      K("chases", kNames, &S::chases, "Its prey. It goes for the nearest that it sees."),
      K("flees", kNames, &S::flees, "The species that it flees."),
      distance("catch_radius", &S::catch_radius, "It catches prey, and bites food, within this. At 0 it never does.").slides(0, 50)
          .follows("0.1 of perception_radius", [](const S& s) { return 0.1 * s.perception_radius; }),
      distance("flee_radius", &S::flee_radius, "It flees those that it sees within this.")
          .follows("perception_radius", [](const S& s) { return s.perception_radius; }),
      weight("weights.chase", &S::chase_weight, "How hard it steers for prey.")
          .byDefault("3"),
      weight("weights.flee", &S::flee_weight, "How hard it steers from predators.")
          .byDefault("5"),
      weight("weights.attractor", &S::attractor_weight, "How much attractors pull it.").byDefault("6"),
      K("home", kPoint, &S::home, "A place to return to."),
      distance("home_radius", &S::home_radius, "It roams freely within this of home.").slides(0, 1000)
          .follows("twice perception_radius", [](const S& s) { return 2 * s.perception_radius; }),
      weight("weights.home", &S::home_weight, "How hard it steers for home.").byDefault("1.5"),
      K("energy_use", kNumber, &S::energy_use, "What moving costs. With no energy, its speeds and cohesion are halved.")
          .in("energy/length").from(0, 1e3).slides(0, 0.002).byDefault("0"),
      K("food_energy", kNumber, &S::food_energy, "What a bite or a catch restores. Full is 1.")
          .in("energy").from(0, 1).slides(0, 1).byDefault("0.25"),
      distance("food_radius", &S::food_radius, "It notices food within this.").slides(0, 500)
          .follows("twice perception_radius; 0 if it chases",
                   [](const S& s) { return s.chases.empty() ? 2 * s.perception_radius : 0; }),
      weight("weights.food", &S::food_weight, "How hard it steers for food; twice that with no energy.").byDefault("2"),
  };
}

Keys<S> travelKeys() {
  using K = SpeciesKey;
  return {
      force("steering_force", &S::steering_force, "The most that a goal or an obstacle steers it, before its weight.").slides(0, 5)
          .follows("a third of max_speed", [](const S& s) { return s.max_speed / 3; }),
      distance("look_ahead", &S::look_ahead, "How far ahead it looks for obstacles.")
          .follows("0.6 of perception_radius", [](const S& s) { return 0.6 * s.perception_radius; }),
      weight("weights.obstacle", &S::obstacle_weight, "How hard it steers round obstacles. They are solid even at 0.").byDefault("2"),
      K("goal", kText, &S::goal, "The name of the goals that it heads for, after its waypoints."),
      K("waypoints", kPoints, &S::waypoints, "Points to pass in order."),
      K("loop_waypoints", kBoolean, &S::loop_waypoints, "It goes round for ever, starting after the nearest waypoint.").byDefault("false"),
      distance("waypoint_radius", &S::waypoint_radius, "A waypoint is passed within this, if it is in sight.")
          .follows("half of perception_radius", [](const S& s) { return s.perception_radius / 2; }),
      weight("weights.goal", &S::goal_weight, "How hard it steers for a waypoint or goal.").slides(0, 3).byDefault("1"),
      weight("weights.queue", &S::queue_weight, "How much time lost in queues counts in its choice of a way. At 0 it takes the shortest.")
          .from(0, 100).slides(0, 3).byDefault("1"),
      K("direction", kPoint, &S::direction, "A heading that it prefers.").asVector(),
      weight("weights.direction", &S::direction_weight, "How hard it steers that way.").byDefault("1"),
      K("party_size", kInteger, &S::party_size, "So many are placed together, and stay together.")
          .in("agents").from(1, 1000).byDefault("1"),
      weight("weights.party", &S::party_weight, "How hard it steers for its companions.")
          .byDefault("2"),
      distance("body_radius", &S::body_radius, "Bodies are placed apart, and people keep them apart. Routes lead only through gaps that a body fits.").slides(0, 0.5).main()
          .byDefault("0"),
      K("time_gap", kNumber, &S::time_gap, "A person stays so far behind the one ahead.")
          .in("time").from(1e-6, 1e4).slides(0.1, 2).byDefault("0.6").main(),
      K("reaction_time", kNumber, &S::reaction_time, "How long a change of speed takes. Above half of time_gap, queues go in waves.")
          .in("time").from(0, 1e4).slides(0, 2).byDefault("0"),
  };
}
// clang-format on

const LawDefault* defaultUnder(const LawFacts& law, std::string_view key) {
  const auto* found = std::ranges::find(law.defaults, key, &LawDefault::key);
  return found != law.defaults.end() ? found : nullptr;
}

void describeLawDefaults(SpeciesKey& key) {
  for (const LawFacts& law : lawFacts()) {
    const LawDefault* own = defaultUnder(law, key.field.name);
    if (own == nullptr) continue;
    const std::string value = own->times == nullptr ? fmt::format("{}", own->value)
                              : own->value == 1     ? "all of it"
                                                    : fmt::format("{} of it", own->value);
    key.default_words += fmt::format("; {} under {}", value, law.name);
    key.has_law_defaults = true;
  }
}

}  // namespace

void applyLawDefault(Species& species, const Key<Species>& key) {
  if (!key.has_law_defaults) return;
  if (const LawDefault* own = defaultUnder(factsOf(species.law), key.field.name))
    *std::get<double*>(key.slot(species)) =
        own->value * (own->times != nullptr ? species.*own->times : 1);
}

const Keys<Species>& speciesKeys() {
  static const Keys<S> kKeys = [] {
    Keys<S> all;
    for (const Keys<S>& part : {flockingKeys(), livingKeys(), travelKeys(), droneSpeciesKeys(),
                                ruleKeys(), taskSpeciesKeys(), viewSpeciesKeys()})
      all.insert(all.end(), part.begin(), part.end());
    std::ranges::for_each(all, describeLawDefaults);
    for (SpeciesKey& key : all) key.field.takes_spread = spreadKeyNamed(key.field.name) != nullptr;
    return all;
  }();
  return kKeys;
}

}  // namespace flockd
