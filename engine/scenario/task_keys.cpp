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
      K("field.peaks", kInteger, field(&FieldSettings::peaks), "The field's values form this many hills of height 1, placed at random. At 0, each cell is worth 1.")
          .from(0, 32).byDefault("0"),
      K("field.spread", kNumber, field(&FieldSettings::spread), "The standard deviation of a hill. By default, 0.15 of the world's shorter side.")
          .in("length").from(1e-6, kLargestLength),
      K("episode_ticks", kInteger, &Settings::episode_ticks, "In a learning environment, an episode is truncated after this many ticks.")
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
      K("mass", kNumber, role(&Role::mass), "Bodies with a mass above 0 collide with each other and with walls, and push each other.")
          .from(0, 1e9).byDefault("0"),
      K("friction", kNumber, role(&Role::friction), "The share of its velocity that an agent loses per unit of time.")
          .in("1/time").from(0, 1e9).byDefault("0"),
      K("catchers", kInteger, role(&Role::catchers), "An agent is caught only when this many predators have it within their catch_radius at once.")
          .in("agents").from(1, 1000).byDefault("1"),
      K("on_catch", kChoice, role(&Role::on_catch), "Whether a caught agent leaves the world, or reappears at a new place in its start shape.")
          .oneOf({"leave", "reappear"}).byDefault("leave"),
      K("own_goal", kShape, role(&Role::own_goal), "Each agent gets a point in this shape as its goal, and steers straight for it. It arrives within waypoint_radius."),
      K("covers_field", kBoolean, role(&Role::covers_field), "Whether agents collect the cells of the field.").byDefault("true"),
      K("learns", kBoolean, role(&Role::learns), "Whether a learning environment steers this species. If no species learns, it steers the first.").byDefault("false"),
      K("delivers", kText, role(&Role::delivers), "The species that this one must deliver. Its path to the goal, progress and arrivals count for this species."),
      K("observes.species", kNames, observes(&Observes::species), "In a task, the species whose nearest agents are observed. By default, all."),
      K("observes.nearest", kInteger, observes(&Observes::nearest), "How many agents of each species are observed, within perception_radius and fov.")
          .in("agents").from(0, Observations::kMostNeighbours).byDefault("3"),
      K("observes.food", kBoolean, observes(&Observes::food), "Whether an agent observes the nearest food within food_radius.").byDefault("true"),
      K("observes.rays", kInteger, observes(&Observes::rays), "The number of rays that detect walls and obstacles, up to look_ahead.")
          .from(0, 360).byDefault("8"),
      K("observes.field", kInteger, observes(&Observes::field), "An agent observes the field up to this many cells away in each direction. At 0, it observes none.")
          .from(0, 16).byDefault("2"),
      reward("rewards.catch", Deed::kCatch, "In a task, the reward for a catch, alone or with others.").byDefault("1"),
      reward("rewards.caught", Deed::kCaught, "The reward for being caught.").byDefault("-1"),
      reward("rewards.arrival", Deed::kArrival, "The reward for reaching the goal.").byDefault("1"),
      reward("rewards.progress", Deed::kProgress, "The reward for each unit of length moved towards the goal or the next waypoint.")
          .in("1/length")
          .follows("0.1 / perception_radius", [](const Species& s) { return 0.1 / std::max(s.perception_radius, 1e-6); }),
      reward("rewards.collision", Deed::kCollision, "The reward for each tick in which an agent touches a body or a wall.").byDefault("-1"),
      reward("rewards.bite", Deed::kBite, "The reward for a bite of food.").byDefault("1"),
      reward("rewards.cover", Deed::kCover, "The reward for a cell of the field, multiplied by the cell's value.").byDefault("1"),
      K("rewards.shared", kBoolean, [](Species& species) { return Slot(&species.role.rewards.shared); }, "If true, each agent gets the total reward of its species.")
          .byDefault("false"),
  };
}
// clang-format on

void completeTask(Settings& settings, bool lists_species) {
  if (CoverField::cellsOf(settings) > CoverField::kMostCells) {
    throw InputError("limit", fmt::format("'field.cell_size' makes {} cells, and the limit is {}",
                                          CoverField::cellsOf(settings), CoverField::kMostCells));
  }
  for (Species& species : settings.species) {
    const std::string prefix = lists_species ? "species." + excerpt(species.name) + "." : "";
    completeRole(settings, species.role, prefix);
    checkRole(settings, species, prefix);
  }
}

}  // namespace flockd
