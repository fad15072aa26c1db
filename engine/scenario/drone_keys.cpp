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
      K("safety.min_distance", kNumber, safety(&Safety::min_distance), "No two agents ever come closer.")
          .in("length").from(0, kLargestLength),
      K("safety.geofence", kShape, safety(&Safety::geofence), "No agent ever leaves it."),
      K("safety.no_fly", kList, safety(&Safety::no_fly), "Shapes that no agent ever enters."),
      K("safety.max_climb_rate", kNumber, safety(&Safety::max_climb_rate), "No agent ever moves faster along z, up or down.")
          .in("length/time").from(0, kLargestLength),
      K("sensing.position_error", kNumber, sensing(&Sensing::position_error), "The deviation of a reported position, on each axis.")
          .in("length").from(0, kLargestLength).slides(0, 20).byDefault("0"),
      K("sensing.delay_ticks", kInteger, sensing(&Sensing::delay_ticks), "How old a neighbour's report is when it is heard.")
          .in("ticks").from(0, 1000).slides(0, 30).byDefault("0"),
      K("sensing.loss", kNumber, sensing(&Sensing::loss), "The chance that an agent's report of one tick is lost.")
          .from(0, 1).slides(0, 1).byDefault("0"),
      K("sensing.max_acceleration", kNumber, sensing(&Sensing::max_acceleration), "The most that a body can do. The safety layer keeps to it; without that layer, walls exceed it.")
          .in("length/time^2").from(0, kLargestLength),
      K("sensing.smoothing", kNumber, sensing(&Sensing::smoothing), "How long a body takes to follow the velocity that it is told.")
          .in("time").from(0, 1e6).slides(0, 20).byDefault("0"),
      K("figures", kList, "For formations and shows: objects with a name, and points, a text, or a file of points or a picture."),
  };
  std::ranges::copy(showKeys(), std::back_inserter(keys));
  return keys;
}

Keys<Species> droneSpeciesKeys() {
  using enum Field::Type;
  using K = Key<Species>;
  return {
      K("formation", kText, &Species::formation, "The name of a figure. Each agent flies to a point of its own, and hovers."),
      K("network", kAny, &Species::network, "A weights file, or the object in it. Unset, the neural law does not steer."),
  };
}
// clang-format on

}  // namespace flockd
