#include "engine/control/blank_worlds.h"

#include "common/json.h"

namespace flockd {

Json blankWorlds() {
  return parseJson(R"([
    {"name": "floor for people", "scenario": {
      "description": "A floor of 24 by 16 m, for people.",
      "world": [24, 16], "boundary_mode": "bounce", "law": "pedestrian", "count": 0, "start_speed": 0,
      "view": {"note": "Draw a Room, and cut a Door. Put a Group inside and an Exit outside. Then press play.",
               "sliders": ["max_speed", "time_gap", "body_radius"]}}},
    {"name": "sky for birds", "scenario": {
      "description": "A flat sky whose edges wrap round, for birds.",
      "count": 0,
      "view": {"note": "Drag out a Group, and press play. Then put walls in its way, or type a law under Formula.",
               "shape": "bird"}}},
    {"name": "tank for fish", "scenario": {
      "description": "A tank in 3-D, for fish.",
      "world": [600, 400, 300], "boundary_mode": "soft", "boundary_margin": 60, "count": 0,
      "view": {"note": "Raise the count, and press play. Then add food, obstacles or a predator.",
               "ranges": {"count": [0, 2000]}, "shape": "fish"}}}
  ])");
}

}  // namespace flockd
