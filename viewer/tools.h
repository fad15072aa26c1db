#pragma once

#include <array>

namespace flockd::viewer {

// What the left button does. Those from kWall on draw in a 2-D world.
enum class Tool {
  kAdd,
  kObstacle,
  kErase,
  kFood,
  kAttract,
  kRepel,
  kPredator,
  kGoal,
  kInspect,
  kWall,
  kRoom,
  kBox,
  kPolygon,
  kDoor,
  kGroup,
  kExit,
  kSource,
  kZone,
  kGauge
};

constexpr bool draws(Tool tool) { return tool >= Tool::kWall; }

struct ToolEntry {
  const char* name;
  const char* meaning;
};

// In the order of Tool. The first nine have the keys 1 to 9.
constexpr std::array<ToolEntry, 19> kTools{{
    {"Add", "Click to add an agent, or twenty with Shift. Hold to attract."},
    {"Obstacle",
     "Click for a disc, or drag for a wall. Drag an obstacle, goal or source to move it."},
    {"Erase", "Click what is marked red to remove it. Sweep over agents, or along a map's wall."},
    {"Food", "Click or sweep to drop food."},
    {"Attract", "Hold to draw agents to the pointer."},
    {"Repel", "Hold to drive agents from the pointer."},
    {"Predator", "Click to release a predator."},
    {"Goal", "Click where the chosen species should go."},
    {"Inspect", "Click an agent to follow it and see what steers it. Click nothing to let go."},
    {"Wall", "Drag from one end of a wall to the other."},
    {"Room", "Drag from corner to corner for four walls."},
    {"Box", "Drag from corner to corner for a solid box."},
    {"Polygon", "Click each corner of a solid shape, and then the first again."},
    {"Door", "Click a wall to cut a door in it, or drag over the part to cut out."},
    {"Group", "Drag a box to fill with agents. They are saved with the scenario."},
    {"Exit", "Drag a box where the chosen species leaves the world."},
    {"Source", "Drag a box that releases the chosen species."},
    {"Zone", "Drag a box in which agents move slower or faster."},
    {"Gauge", "Drag a line to count who passes, or an area to measure density."},
}};

// The sizes and rates that the drawing tools use.
struct ToolSettings {
  double thickness = 1, door_width = 1, density = 1, rate = 1, speed_factor = 0.5;
  bool gauges_area = false;
};

}  // namespace flockd::viewer
