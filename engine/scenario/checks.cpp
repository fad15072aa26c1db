#include "engine/scenario/checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/geometry.h"
#include "engine/scenario/drawings/drawing.h"
#include "engine/scenario/things.h"

namespace flockd {
namespace {

constexpr size_t kMostSpecies = 256, kMostWaypoints = 256, kLongestName = 64;
constexpr size_t kMostObstaclesOrFood = 100'000, kMostOtherThings = 1000;
constexpr double kLargestAspect = 1e6, kMostWorldsInATick = 1e5;

template <class... Arguments>
void require(bool holds, fmt::format_string<const Arguments&...> message,
             const Arguments&... arguments) {
  if (!holds) throw InputError("bad_value", fmt::format(message, arguments...));
}

void requireAtMost(size_t count, size_t most, const std::string& key) {
  if (count > most)
    throw InputError("limit",
                     fmt::format("'{}' may have at most {} entries, not {}", key, most, count));
}

void checkLooks(const Settings& settings, const Species& species, const std::string& prefix) {
  const std::string &name = species.name, &color = species.color;
  checkName(name, prefix + "name");
  require(std::ranges::count(settings.species, name, &Species::name) == 1,
          "two species have the name '{}'", name);
  require(parseLight(color).has_value(), "'{}color' must be like #56b4e9, not '{}'", prefix,
          excerpt(color));
}

void checkMotion(const Settings& settings, const Species& species, const std::string& prefix) {
  require(species.min_speed <= species.max_speed,
          "'{0}min_speed' is {1}, and must not be above '{0}max_speed', which is {2}", prefix,
          species.min_speed, species.max_speed);
  require(species.max_speed * settings.dt <= kMostWorldsInATick * shortestSide(settings.world),
          "'{}max_speed' times 'dt' may be at most {} times the world's shortest side", prefix,
          kMostWorldsInATick);
  const LawFacts& law = factsOf(species.law);
  require(!law.is_2d_only || settings.world.z == 0, "'{}law' is {}, which needs a 2-D world",
          prefix, law.name);
}

void checkRelations(const Settings& settings, const Species& species, const std::string& prefix) {
  const auto check = [&](const Names& names, const char* key) {
    for (const std::string& name : names) speciesIn(settings, name, prefix + key);
  };
  check(species.chases, "chases");
  check(species.flees, "flees");
  check(species.flocks_with.value_or(Names()), "flocks_with");
  check(species.keeps_clear_of.value_or(Names()), "keeps_clear_of");
}

void checkRoute(const Settings& settings, const Species& species, const std::string& prefix) {
  requireAtMost(species.waypoints.size(), kMostWaypoints, prefix + "waypoints");
  for (const Vec3& waypoint : species.waypoints)
    requireInside(settings.space(), waypoint, prefix + "waypoints");
  if (species.home) requireInside(settings.space(), *species.home, prefix + "home");
  if (!species.goal) return;
  require(!species.loop_waypoints, "'{0}goal' is never reached while '{0}loop_waypoints' is true",
          prefix);
  if (std::ranges::count(settings.scenery.goals, species.goal, &Goal::name) > 0) return;
  Names known;
  for (const Goal& goal : settings.scenery.goals) known.push_back(goal.name.value_or(""));
  throw unknownName("goal", *species.goal, known).within(prefix + "goal");
}

void checkSafety(const Settings& settings) {
  requireAtMost(settings.safety.no_fly.size(), kMostOtherThings, "safety.no_fly");
  require(!settings.safety.max_climb_rate || settings.world.z > 0,
          "'safety.max_climb_rate' needs a 3-D world");
  const double most = shortestSide(settings.world) / 4;
  require(!settings.space().wraps() || settings.safety.min_distance.value_or(0) <= most,
          "'safety.min_distance' may be at most {}, a quarter of a wrapping world's shortest side",
          most);
}

void checkArena(const Settings& settings) {
  if (!settings.arena) return;
  require(!settings.space().wraps(), "'boundary_mode' must not be wrapping with an 'arena'");
  const Box bounds = boundsOf(*settings.arena);
  for (int axis = 0; axis < settings.space().dimensions(); ++axis) {
    require(kLargestAspect * (bounds.max - bounds.min)[axis] >= longestSide(settings.world),
            "'arena' must be at least a millionth of the world's longest side across");
  }
}

}  // namespace

void checkSettings(const Settings& settings, bool lists_species) {
  const Vec3 world = settings.world;
  require(longestSide(world) <= kLargestAspect * shortestSide(world),
          "one side of 'world' may be at most a million times another");
  for (const Species& species : settings.species) {
    const std::string prefix = lists_species ? "species." + excerpt(species.name) + "." : "";
    for (const auto check : {checkLooks, checkMotion, checkRelations, checkRoute})
      check(settings, species, prefix);
  }
  checkSafety(settings);
  checkArena(settings);
  requireAtMost(settings.zones.size(), kMostOtherThings, "zones");
  checkThingCounts(settings.scenery);
  for (const Goal& goal : settings.scenery.goals) {
    if (goal.label) checkName(*goal.label, "goals.label");
  }
  for (const Source& source : settings.scenery.sources) {
    if (source.species) speciesIn(settings, *source.species, "a source's species");
  }
}

void checkName(const std::string& name, const std::string& key) {
  const bool printable =
      std::ranges::none_of(name, [](unsigned char letter) { return letter < ' '; });
  require(!name.empty() && name.size() <= kLongestName && printable,
          "'{}' must be one line of 1 to {} bytes", key, kLongestName);
}

void checkFormulaName(const std::string& name, const std::string& what) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  const auto fits = [&](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
           is_digit(letter);
  };
  require(
      !name.empty() && name.size() <= kLongestName && std::ranges::all_of(name, fits) &&
          !is_digit(name.front()),
      "{} '{}' needs a name of up to {} letters, digits and _, which does not start with a digit",
      what, excerpt(name), kLongestName);
}

size_t mostThingsOf(std::string_view kind) {
  return kind == "obstacle" || kind == "food" ? kMostObstaclesOrFood : kMostOtherThings;
}

void checkThingCount(std::string_view kind, size_t count) {
  requireAtMost(count, mostThingsOf(kind), listKeyOf(kind));
}

void checkThingCounts(const Scenery& scenery) {
  forEachKind([](const char* kind, const auto& things) { checkThingCount(kind, things.size()); },
              scenery);
}

uint32_t speciesIn(const Settings& settings, const std::string& name, const std::string& key) {
  try {
    return settings.speciesNamed(name);
  } catch (const InputError& error) {
    throw error.within(key);
  }
}

void checkSpeciesCount(size_t count) {
  require(count > 0, "'species' must list at least one, or be left out");
  requireAtMost(count, kMostSpecies, "species");
}

}  // namespace flockd
