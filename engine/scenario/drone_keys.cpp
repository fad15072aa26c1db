// The keys of the safety layer, of imperfect senses, of formations and of the neural law.
#include <algorithm>

#include "engine/scenario/show_keys.h"

namespace flockd {
namespace {

template <class Group, class T>
std::function<Slot(Settings&)> inGroup(Group Settings::*group, T Group::*member) {
  return [=](Settings& settings) { return Slot(&(settings.*group.*member)); };
}

}  // namespace

// clang-format off
Keys<Settings> droneWorldKeys() {
  using enum Field::Type;
  using K = Key<Settings>;
  const auto safety = [](auto member) { return inGroup(&Settings::safety, member); };
  const auto sensing = [](auto member) { return inGroup(&Settings::sensing, member); };
  Keys<Settings> keys{
      K("safety.min_distance", kNumber, safety(&Safety::min_distance), "No two agents ever come closer than this.")
          .in("length").from(0, kLargestLength),
      K("safety.geofence", kShape, safety(&Safety::geofence), "No agent ever leaves this shape."),
      K("safety.no_fly", kList, safety(&Safety::no_fly), "Shapes that no agent ever enters."),
      K("safety.max_climb_rate", kNumber, safety(&Safety::max_climb_rate), "The speed limit along z, up or down.")
          .in("length/time").from(0, kLargestLength),
      K("sensing.position_error", kNumber, sensing(&Sensing::position_error), "The standard deviation of the error in a reported position, on each axis.")
          .in("length").from(0, kLargestLength).slides(0, 20).byDefault("0"),
      K("sensing.delay_ticks", kInteger, sensing(&Sensing::delay_ticks), "How old a neighbour's report is when it arrives.")
          .in("ticks").from(0, 1000).slides(0, 30).byDefault("0"),
      K("sensing.loss", kNumber, sensing(&Sensing::loss), "The chance that an agent's report of one tick is lost.")
          .from(0, 1).slides(0, 1).byDefault("0"),
      K("sensing.max_acceleration", kNumber, sensing(&Sensing::max_acceleration), "The largest acceleration of an agent. The safety layer respects it; without that layer, hitting a wall can exceed it.")
          .in("length/time^2").from(0, kLargestLength),
      K("sensing.smoothing", kNumber, sensing(&Sensing::smoothing), "The time constant with which an agent's velocity follows the commanded velocity.")
          .in("time").from(0, 1e6).slides(0, 20).byDefault("0"),
      K("figures", kList, "The figures of formations and shows. Each has a name, and either points, a text, or a file with points or a picture."),
  };
  std::ranges::copy(showKeys(), std::back_inserter(keys));
  return keys;
}

Keys<Species> droneSpeciesKeys() {
  using enum Field::Type;
  using K = Key<Species>;
  return {
      K("formation", kText, &Species::formation, "The name of a figure. Each agent flies to a point of its own, and hovers."),
      K("network", kAny, &Species::network, "A weights file, or the JSON object in such a file. With none, the neural law does not steer."),
  };
}
// clang-format on

}  // namespace flockd
