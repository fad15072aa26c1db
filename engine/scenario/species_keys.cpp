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
      K("color", kText, &S::color, "The species' colour, as #rrggbb. By default, each species gets a different one."),
      K("count", kInteger, &S::count, "The number of agents at the start. Setting it adds or removes agents.")
          .in("agents").from(0, 2e9).slides(0, 100000).byDefault("500").main(),
      K("law", kChoice, &S::law, "The model by which neighbours steer an agent.")
          .oneOf(lawNames()).byDefault("reynolds").main(),
      distance("perception_radius", &S::perception_radius, "How far an agent sees.").main()
          .byDefault("50"),
      distance("separation_radius", &S::separation_radius, "An agent steers away from neighbours within this distance.").main()
          .follows("0.4 of perception_radius", [](const S& s) { return 0.4 * s.perception_radius; }),
      distance("alignment_radius", &S::alignment_radius, "An agent matches the heading of neighbours within this distance.")
          .follows("perception_radius", [](const S& s) { return s.perception_radius; }),
      distance("cohesion_radius", &S::cohesion_radius, "An agent steers towards neighbours within this distance.")
          .follows("perception_radius", [](const S& s) { return s.perception_radius; }),
      K("nearest_neighbors", kInteger, &S::nearest_neighbors, "An agent flocks with this many nearest neighbours, however far they are; separation keeps its radius. At 0, and for people, the radii decide.")
          .in("agents").from(0, kMostNearestNeighbours).slides(0, 20).byDefault("0"),
      K("fov", kNumber, &S::fov, "An agent's field of view, centred on its heading.")
          .in("degrees").from(0, 360).slides(0, 360).byDefault("360"),
      weight("weights.separation", &S::separation_weight, "How strongly an agent steers away from close neighbours.")
          .slides(0, 5).byDefault("1.5").main(),
      weight("weights.alignment", &S::alignment_weight, "How strongly an agent matches its neighbours' heading.")
          .slides(0, 5).byDefault("1").main(),
      weight("weights.cohesion", &S::cohesion_weight, "How strongly an agent steers towards the centre of its neighbours.")
          .slides(0, 5).byDefault("1").main(),
      speed("max_speed", &S::max_speed, "The maximum speed; under vicsek and couzin, the constant speed.").main()
          .byDefault("3"),
      speed("min_speed", &S::min_speed, "The minimum speed.")
          .follows("half of max_speed", [](const S& s) { return s.max_speed / 2; }),
      force("max_force", &S::max_force, "The largest acceleration from one rule, before the rule's weight is applied.").slides(0, 1).main()
          .byDefault("0.05"),
      K("noise", kNumber, &S::noise, "A random turn in each tick: the width of its uniform range, or under couzin its standard deviation.")
          .in("radians").from(0, 100).slides(0, 6.3).main()
          .byDefault("0"),
      K("max_turn_rate", kNumber, &S::max_turn_rate, "The maximum rate of turning.")
          .in("degrees/time").from(0, 1e9).slides(0, 180),
      K("start", kShape, &S::start, "The region where agents are placed. By default, the whole world."),
      speed("start_speed", &S::start_speed, "An agent's speed when it is placed.")
          .follows("max_speed", [](const S& s) { return s.max_speed; }),
      K("start_delay", kNumber, &S::start_delay, "An agent stands still for this long after it is placed.")
          .in("time").from(0, 1e9).slides(0, 120).byDefault("0"),
      K("flocks_with", kNames, &S::flocks_with, "The species that count for alignment and cohesion. By default, an agent's own; for people, all who walk the same way."),
      K("keeps_clear_of", kNames, &S::keeps_clear_of, "The species that count for separation. By default, all except an agent's prey."),
  };
}

Keys<S> livingKeys() {
  using K = SpeciesKey;
  return {
      K("chases", kNames, &S::chases, "The prey species. An agent chases the nearest prey that it sees."),
      K("flees", kNames, &S::flees, "The species that an agent flees from."),
      distance("catch_radius", &S::catch_radius, "An agent catches prey, and bites food, within this distance. At 0 it does neither.").slides(0, 50)
          .follows("0.1 of perception_radius", [](const S& s) { return 0.1 * s.perception_radius; }),
      distance("flee_radius", &S::flee_radius, "An agent flees from predators that it sees within this distance.")
          .follows("perception_radius", [](const S& s) { return s.perception_radius; }),
      weight("weights.chase", &S::chase_weight, "How strongly an agent steers towards prey.")
          .byDefault("3"),
      weight("weights.flee", &S::flee_weight, "How strongly an agent steers away from predators.")
          .byDefault("5"),
      weight("weights.attractor", &S::attractor_weight, "How strongly attractors pull an agent.").byDefault("6"),
      K("home", kPoint, &S::home, "A point that agents return to."),
      distance("home_radius", &S::home_radius, "An agent roams freely within this distance of home.").slides(0, 1000)
          .follows("twice perception_radius", [](const S& s) { return 2 * s.perception_radius; }),
      weight("weights.home", &S::home_weight, "How strongly an agent steers towards home.").byDefault("1.5"),
      K("energy_use", kNumber, &S::energy_use, "The energy that moving costs. With no energy left, an agent's speed limits and cohesion are halved.")
          .in("energy/length").from(0, 1e3).slides(0, 0.002).byDefault("0"),
      K("food_energy", kNumber, &S::food_energy, "The energy that a bite or a catch restores. Full energy is 1.")
          .in("energy").from(0, 1).slides(0, 1).byDefault("0.25"),
      distance("food_radius", &S::food_radius, "An agent notices food within this distance.").slides(0, 500)
          .follows("twice perception_radius; 0 if it chases",
                   [](const S& s) { return s.chases.empty() ? 2 * s.perception_radius : 0; }),
      weight("weights.food", &S::food_weight, "How strongly an agent steers towards food. This doubles when it has no energy.").byDefault("2"),
  };
}

Keys<S> travelKeys() {
  using K = SpeciesKey;
  return {
      force("steering_force", &S::steering_force, "The largest acceleration from a goal or an obstacle, before its weight is applied.").slides(0, 5)
          .follows("a third of max_speed", [](const S& s) { return s.max_speed / 3; }),
      distance("look_ahead", &S::look_ahead, "How far ahead an agent looks for obstacles.")
          .follows("0.6 of perception_radius", [](const S& s) { return 0.6 * s.perception_radius; }),
      weight("weights.obstacle", &S::obstacle_weight, "How strongly an agent steers around obstacles. They are solid even at 0.").byDefault("2"),
      K("goal", kText, &S::goal, "The name of the goals that agents head for, after their waypoints."),
      K("waypoints", kPoints, &S::waypoints, "Points to pass in order."),
      K("loop_waypoints", kBoolean, &S::loop_waypoints, "If true, an agent repeats the waypoints for ever, starting after the nearest one.").byDefault("false"),
      distance("waypoint_radius", &S::waypoint_radius, "An agent passes a waypoint when it is within this distance and can see it.")
          .follows("half of perception_radius", [](const S& s) { return s.perception_radius / 2; }),
      weight("weights.goal", &S::goal_weight, "How strongly an agent steers towards a waypoint or goal.").slides(0, 3).byDefault("1"),
      weight("weights.queue", &S::queue_weight, "How much the delay in queues counts when a person chooses a route. At 0, people take the shortest route.")
          .from(0, 100).slides(0, 3).byDefault("1"),
      K("direction", kPoint, &S::direction, "A preferred heading, as a vector.").asVector(),
      weight("weights.direction", &S::direction_weight, "How strongly an agent steers in the preferred direction.").byDefault("1"),
      K("party_size", kInteger, &S::party_size, "Agents are placed in parties of this size, which stay together.")
          .in("agents").from(1, 1000).byDefault("1"),
      weight("weights.party", &S::party_weight, "How strongly an agent steers towards the rest of its party.")
          .byDefault("2"),
      distance("body_radius", &S::body_radius, "The radius of an agent's body. Bodies are placed apart, and people keep them apart. Routes lead only through gaps that a body fits.").slides(0, 0.5).main()
          .byDefault("0"),
      K("time_gap", kNumber, &S::time_gap, "The time headway that a person keeps to the person ahead.")
          .in("time").from(1e-6, 1e4).slides(0.1, 2).byDefault("0.6").main(),
      K("reaction_time", kNumber, &S::reaction_time, "How long a change of speed takes. Above half of time_gap, queues form stop-and-go waves.")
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
