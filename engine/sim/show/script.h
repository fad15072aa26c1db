#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/sim/formations/figure.h"

namespace flockd {

// One figure of a show.
struct Cue {
  bool operator==(const Cue&) const = default;

  std::string figure;
  std::optional<double> time;  // of the change to it; without one, as short as it can be
  double hold = 0;
  std::optional<Light> light;  // in place of the figure's own
};

// The keys of `show`. In a scenario with a show, all but the times have a value.
struct ShowScript {
  bool operator==(const ShowScript&) const = default;
  bool isOn() const { return !sequence.empty(); }

  std::vector<Cue> sequence;
  std::optional<Vec3> grid_center;
  std::optional<double> grid_spacing;
  std::optional<uint64_t> grid_columns;
  std::optional<double> takeoff_height, takeoff_time, return_time, landing_time;
  bool stretch = false;
  Light light{};  // on the pads, and in a figure that has none
};

}  // namespace flockd
