#include "engine/scenario/show_keys.h"

#include <fmt/core.h>

#include <cmath>

#include "common/error.h"
#include "common/geometry.h"
#include "common/json.h"
#include "engine/scenario/figure_design.h"
#include "engine/scenario/figures.h"

namespace flockd {
namespace {

constexpr uint64_t kMostShowDrones = 20'000, kMostCues = 200;
constexpr double kLongestCue = 1e6, kUsualHold = 10;

void requireOfShow(bool holds, const std::string& what) {
  if (!holds) throw InputError("bad_value", "a show " + what);
}

Cue readCue(const Json& value, const std::string& key) {
  checkValue({.type = Field::Type::kObject}, value, key);
  const std::vector<Field> fields{{.name = "figure", .type = Field::Type::kText, .required = true},
                                  {.name = "time", .min = 0, .max = kLongestCue},
                                  {.name = "hold", .min = 0, .max = kLongestCue},
                                  {.name = "color", .type = Field::Type::kText}};
  checkMembers(fields, value, key + ".");
  Cue cue{.figure = value["figure"], .hold = value.value("hold", kUsualHold)};
  if (value.contains("time")) cue.time = value["time"];
  if (value.contains("color")) cue.light = readLight(value["color"], key + ".color");
  return cue;
}

void checkKeysOfShow(const Settings& settings) {
  requireOfShow(settings.space().dimensions() == 3, "needs a 3-D 'world', in which z is up");
  requireOfShow(!settings.space().wraps(), "needs a 'boundary_mode' that is not wrapping");
  requireOfShow(settings.species.size() == 1 && settings.scenery.sources.empty(),
                "has a plan for every agent, so it can have only one species and no sources");
  requireOfShow(settings.count() >= 1 && settings.count() <= kMostShowDrones,
                fmt::format("needs a 'count' from 1 to {}", kMostShowDrones));
  const Species& drones = settings.species[0];
  const std::initializer_list<std::pair<const char*, bool>> unplanned{
      {"'formation'", drones.formation.has_value()},
      {"'goal', 'own_goal' or 'waypoints'", drones.hasRoute() || drones.role.own_goal},
      {"'formula.state' or 'force'", drones.formula.state || drones.force},
      {"'mass' or 'friction'", drones.role.mass > 0 || drones.role.friction > 0},
      {"'max_turn_rate'", drones.max_turn_rate.has_value()},
      {"'sensing.smoothing'", settings.sensing.smoothing > 0},
      {"'start_delay'", drones.start_delay != 0},
      {"'zones'", !settings.zones.empty()},
      {"spreads", !drones.own_keys.empty()}};
  for (const auto& [keys, is_set] : unplanned)
    requireOfShow(!is_set, fmt::format("flies its own plan, so it can have no {}", keys));
  requireOfShow(std::min({*settings.safety.min_distance, *settings.safety.max_climb_rate,
                          *settings.sensing.max_acceleration, drones.max_speed}) >= 1e-6,
                "needs a 'safety.min_distance', 'safety.max_climb_rate', 'max_speed' and "
                "'sensing.max_acceleration' above 0");
}

void fillInGrid(Settings& settings) {
  ShowScript& show = settings.show;
  const double min_distance = *settings.safety.min_distance;
  const Box world{{}, settings.world};
  const Box fence = settings.safety.geofence ? boundsOf(*settings.safety.geofence) : world;
  const Vec3 low = closestPoint(world, fence.min), high = closestPoint(world, fence.max);
  show.grid_center =
      show.grid_center.value_or(Vec3{(low.x + high.x) / 2, (low.y + high.y) / 2, low.z});
  show.grid_spacing = show.grid_spacing.value_or(kUsualSpacing * min_distance);
  show.grid_columns = show.grid_columns.value_or(std::ceil(std::sqrt(settings.count())));
  show.takeoff_height = show.takeoff_height.value_or(2 * min_distance);
  requireOfShow(
      *show.grid_spacing >= min_distance,
      fmt::format("needs a 'show.grid_spacing' of at least 'safety.min_distance', which is {}",
                  min_distance));
}

}  // namespace

// clang-format off
Keys<Settings> showKeys() {
  using enum Field::Type;
  using K = Key<Settings>;
  const auto show = [](auto member) {
    return std::function([=](Settings& settings) { return Slot(&(settings.show.*member)); });
  };
  const auto time = [&](std::string_view name, auto member, std::string_view meaning) {
    return K(name, kNumber, show(member), meaning).in("time").from(0, kLongestCue);
  };
  return {
      K("show.sequence", kList, "Makes the run a drone show. Each entry has a figure, and optionally the time of the change to it, a hold time and a color. Setting any key of show restarts the run."),
      K("show.grid_center", kPoint, show(&ShowScript::grid_center), "The centre of the grid of launch pads. By default, the middle of the floor."),
      K("show.grid_spacing", kNumber, show(&ShowScript::grid_spacing), "The distance between launch pads. By default, 1.5 times safety.min_distance.")
          .in("length").from(0, kLargestLength),
      K("show.grid_columns", kInteger, show(&ShowScript::grid_columns), "The number of pads in a row along x. By default, the grid is square.")
          .from(1, kMostShowDrones),
      K("show.takeoff_height", kNumber, show(&ShowScript::takeoff_height), "The drones rise straight up to this height, and land from it. By default, twice safety.min_distance.")
          .in("length").from(0, kLargestLength),
      time("show.takeoff_time", &ShowScript::takeoff_time, "The duration of the take-off. By default, as short as the limits allow."),
      time("show.return_time", &ShowScript::return_time, "The duration of the flight from the last figure to above the pads. By default, as short as the limits allow."),
      time("show.landing_time", &ShowScript::landing_time, "The duration of the landing. By default, as short as the limits allow."),
      K("show.stretch", kBoolean, show(&ShowScript::stretch), "If true, a change whose time is too short takes as long as it needs, instead of being an error.").byDefault("false"),
  };
}
// clang-format on

bool hasShow(const Json& keys) {
  return keys.contains("show") && keys["show"].contains("sequence") &&
         !keys["show"]["sequence"].is_null();
}

// The limits are those of Skybrush, in metres and seconds. The camera is with the audience.
const Json& showDefaults() {
  static const Json kDefaults = parseJson(R"({
    "world": [2000, 2000, 1000], "boundary_mode": "bounce", "dt": 0.05, "max_speed": 8,
    "safety.min_distance": 3, "safety.max_climb_rate": 3, "sensing.max_acceleration": 4,
    "view.camera": "flock", "view.yaw": 0, "view.pitch": 5, "view.color_by": "light",
    "view.length_unit": "m", "view.time_unit": "s"})");
  return kDefaults;
}

void readShow(const Json* sequence, Settings& settings) {
  if (sequence == nullptr) {
    requireOfShow(settings.show == ShowScript(), "needs a 'show.sequence'");
    return;
  }
  requireOfShow(!sequence->empty() && sequence->size() <= kMostCues,
                fmt::format("needs from 1 to {} figures in 'show.sequence'", kMostCues));
  std::vector<Cue>& cues = settings.show.sequence;
  for (const Json& cue : *sequence)
    cues.push_back(readCue(cue, fmt::format("show.sequence[{}]", cues.size())));
  checkKeysOfShow(settings);
  fillInGrid(settings);
  settings.show.light = readLight(settings.species[0].color, "color");
}

void finishShow(Settings& settings) {
  if (!settings.show.isOn()) return;
  try {
    for (const Cue& cue : settings.show.sequence) figureNamed(settings, cue.figure);
  } catch (const InputError& error) {
    throw error.within("show.sequence");
  }
  for (const char* channel : {"red", "green", "blue"})
    settings.states.push_back({channel, {{0, 255}}});
}

Vec3 footOfFigures(const Settings& settings) {
  const ShowScript& show = settings.show;
  return *show.grid_center + Vec3{0, 0, *show.takeoff_height + 3 * *settings.safety.min_distance};
}

}  // namespace flockd
