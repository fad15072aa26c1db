#include "engine/scenario/task_keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "common/error.h"
#include "common/exact_math.h"
#include "common/geometry.h"
#include "engine/scenario/checks.h"
#include "engine/sim/actions/actions.h"
#include "engine/sim/tasks/cover_field.h"

namespace flockd {
namespace {

constexpr double kLargestReward = 1e6;
constexpr double kFarthestOrigin = 1000;  // in sides of the world

// Evenly round a circle from +x. On a sphere, along Fibonacci's spiral from the top.
std::vector<Vec3> rayDirections(uint64_t count, int dimensions) {
  const auto rays = static_cast<double>(count);
  const double turn = 2 * std::numbers::pi * (dimensions == 2 ? 1 / rays : std::numbers::phi - 1);
  std::vector<Vec3> directions;
  for (uint64_t ray = 0; ray < count; ++ray) {
    const auto number = static_cast<double>(ray);
    const double up = dimensions == 2 ? 0 : 1 - (2 * number + 1) / rays;
    const double level = std::sqrt(1 - up * up);
    directions.push_back(
        {level * exact::cos(number * turn), level * exact::sin(number * turn), up});
  }
  return directions;
}

void checkRole(const Settings& settings, const Species& species, const std::string& prefix) {
  const auto refuse_if = [&](bool is_wrong, const char* message) {
    if (is_wrong) throw InputError("bad_value", fmt::format(fmt::runtime(message), prefix));
  };
  const Role& role = species.role;
  refuse_if(role.mass > 0 && species.body_radius == 0, "'{0}mass' needs a '{0}body_radius'");
  refuse_if(int{species.hasRoute()} + int{role.own_goal.has_value()} + int{!!role.delivers} > 1,
            "a species has one goal: give only one of '{0}own_goal', '{0}delivers', and '{0}goal' "
            "or '{0}waypoints'");
  refuse_if(
      role.own_goal && length(settings.origin) > kFarthestOrigin * longestSide(settings.world),
      "'{0}own_goal' needs an 'origin' within 1000 times the world's size of 0, since each "
      "goal is stored with 7 digits");
  if (!role.delivered_species) return;
  const Species& load = settings.species[*role.delivered_species];
  refuse_if(!load.hasRoute() && !load.role.own_goal,
            "'{0}delivers' must name a species that has an 'own_goal', a 'goal' or 'waypoints'");
}

void completeRole(const Settings& settings, Role& role, const std::string& prefix) {
  if (role.delivers)
    role.delivered_species = speciesIn(settings, *role.delivers, prefix + "delivers");
  Observes& observes = role.observes;
  observes.ray_directions = rayDirections(observes.rays, settings.space().dimensions());
  for (uint32_t index = 0; !observes.species && index < settings.species.size(); ++index)
    observes.species_indices.push_back(index);
  for (const std::string& name : observes.species.value_or(Names())) {
    const uint32_t index = speciesIn(settings, name, prefix + "observes.species");
    if (std::ranges::count(observes.species_indices, index) == 0)
      observes.species_indices.push_back(index);
  }
}

}  // namespace

// clang-format off
Keys<Settings> taskWorldKeys() {
  using enum Field::Type;
  using K = Key<Settings>;
  const auto field = [](auto member) { return [=](Settings& settings) { return Slot(&(settings.field.*member)); }; };
  return {
      K("field.cell_size", kNumber, field(&FieldSettings::cell_size), "Lays a field of square cells over x and y. The first agent to enter a cell collects its value.")
          .in("length").from(1e-6, kLargestLength),
      K("field.peaks", kInteger, field(&FieldSettings::peaks), "The values form so many hills of height 1, which the seed places. At 0, each cell is worth 1.")
          .from(0, 32).byDefault("0"),
      K("field.spread", kNumber, field(&FieldSettings::spread), "The standard deviation of a hill. Unset, 0.15 of the world's shorter side.")
          .in("length").from(1e-6, kLargestLength),
      K("episode_ticks", kInteger, &Settings::episode_ticks, "In a learning environment, an episode is cut off after so long.")
          .in("ticks").from(1, 1e15).byDefault("1000"),
  };
}

Keys<Species> taskSpeciesKeys() {
  using enum Field::Type;
  using K = Key<Species>;
  const auto role = [](auto member) { return [=](Species& species) { return Slot(&(species.role.*member)); }; };
  const auto observes = [](auto member) { return [=](Species& species) { return Slot(&(species.role.observes.*member)); }; };
  const auto reward = [](std::string_view name, Deed deed, std::string_view meaning) {
    const auto slot = [=](Species& species) { return Slot(&species.role.rewards.of_deed[static_cast<size_t>(deed)]); };
    return K(name, kNumber, slot, meaning).from(-kLargestReward, kLargestReward);
  };
  return {
      K("mass", kNumber, role(&Role::mass), "Bodies that have one collide with each other and with walls, and push each other.")
          .from(0, 1e9).byDefault("0"),
      K("friction", kNumber, role(&Role::friction), "The share of its velocity that it loses, for each unit of time.")
          .in("1/time").from(0, 1e9).byDefault("0"),
      K("catchers", kInteger, role(&Role::catchers), "It is caught only when so many predators have it within their catch_radius at once.")
          .in("agents").from(1, 1000).byDefault("1"),
      K("on_catch", kChoice, role(&Role::on_catch), "Whether one that is caught leaves the world, or reappears at a new place in its start.")
          .oneOf({"leave", "reappear"}).byDefault("leave"),
      K("own_goal", kShape, role(&Role::own_goal), "Each agent gets a point in this shape as its goal, and steers straight for it. It arrives within waypoint_radius."),
      K("covers_field", kBoolean, role(&Role::covers_field), "It collects the cells of the field.").byDefault("true"),
      K("learns", kBoolean, role(&Role::learns), "A learning environment steers it. If no species has this, it steers the first.").byDefault("false"),
      K("delivers", kText, role(&Role::delivers), "A species whose way to the goal, progress and arrivals count as its own."),
      K("observes.species", kNames, observes(&Observes::species), "In a task, the species of which it observes the nearest. Unset, all."),
      K("observes.nearest", kInteger, observes(&Observes::nearest), "How many of each, within perception_radius and fov.")
          .in("agents").from(0, Observations::kMostNeighbours).byDefault("3"),
      K("observes.food", kBoolean, observes(&Observes::food), "The nearest food within food_radius.").byDefault("true"),
      K("observes.rays", kInteger, observes(&Observes::rays), "Rays to walls and obstacles, as long as look_ahead.")
          .from(0, 360).byDefault("8"),
      K("observes.field", kInteger, observes(&Observes::field), "The cells of the field, up to so many from its own each way. At 0, none.")
          .from(0, 16).byDefault("2"),
      reward("rewards.catch", Deed::kCatch, "In a task, for a catch, alone or with others.").byDefault("1"),
      reward("rewards.caught", Deed::kCaught, "For being caught.").byDefault("-1"),
      reward("rewards.arrival", Deed::kArrival, "For reaching its goal.").byDefault("1"),
      reward("rewards.progress", Deed::kProgress, "For each unit of length that it moves towards its goal or next waypoint.")
          .in("1/length")
          .follows("0.1 over perception_radius", [](const Species& s) { return 0.1 / std::max(s.perception_radius, 1e-6); }),
      reward("rewards.collision", Deed::kCollision, "For each tick in which it touches a body or a wall.").byDefault("-1"),
      reward("rewards.bite", Deed::kBite, "For a bite of food.").byDefault("1"),
      reward("rewards.cover", Deed::kCover, "For a cell of the field, times its value.").byDefault("1"),
      K("rewards.shared", kBoolean, [](Species& species) { return Slot(&species.role.rewards.shared); }, "Each agent gets what all of its species have earned.")
          .byDefault("false"),
  };
}
// clang-format on

void completeTask(Settings& settings, bool lists_species) {
  if (CoverField::cellsOf(settings) > CoverField::kMostCells) {
    throw InputError("limit", fmt::format("'field.cell_size' makes {} cells, and the most is {}",
                                          CoverField::cellsOf(settings), CoverField::kMostCells));
  }
  for (Species& species : settings.species) {
    const std::string prefix = lists_species ? "species." + excerpt(species.name) + "." : "";
    completeRole(settings, species.role, prefix);
    checkRole(settings, species, prefix);
  }
}

}  // namespace flockd
