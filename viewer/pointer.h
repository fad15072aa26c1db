#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>

#include "viewer/session.h"

namespace flockd::viewer {

struct ToolEntry {
  const char* name;
  const char* meaning;
};

// In the order of Tool, which is also that of the keys 1 to 9.
constexpr std::array<ToolEntry, 9> kTools{{
    {"Add", "Click to add an agent, or twenty with Shift. Hold to attract."},
    {"Obstacle", "Click to add one, or drag out its size. Drag an obstacle or goal to move it."},
    {"Erase", "Click an obstacle, goal or source to remove it. Sweep over agents to remove them."},
    {"Food", "Click or sweep to drop food."},
    {"Attract", "Hold to draw agents to the pointer."},
    {"Repel", "Hold to drive agents from the pointer."},
    {"Predator", "Click to release a predator."},
    {"Goal", "Click where the chosen species should go."},
    {"Inspect", "Click an agent to follow it and see what steers it. Click nothing to let go."},
}};

// Turns the mouse into camera moves and commands.
class Pointer {
 public:
  enum class Button { kLeft, kRight, kMiddle };

  // The area that a tool is about to affect.
  struct Outline {
    Pixel center;
    float radius = 0;
  };

  explicit Pointer(Session& session) : session_(session) {}

  void press(Button button, bool shift);
  void move(Pixel to);
  void release(Button button);
  void scroll(float notches);

  // Once a frame, for what goes on while a button is held.
  void hold();

  Pixel at() const { return at_; }
  bool isPressed() const { return drag_.has_value(); }
  std::optional<Outline> outline() const;

 private:
  struct HitTarget {
    std::string kind;
    const SceneThing* thing = nullptr;  // good until the scene changes
  };

  struct Drag {
    Button button = Button::kLeft;
    Tool tool = Tool::kAdd;
    bool shift = false;
    Pixel from, last_drop;
    double since = 0;
    bool moved = false, held = false;

    // The thing that is being moved, if there is a kind.
    std::string kind;
    uint64_t id = 0;
    Vec3 center;
    std::set<uint32_t> erased;
  };

  HitTarget hitTest(Pixel at) const;
  void beginTool(Drag& drag);
  void finishTool(Drag& drag, RemoteControl& remote) const;
  void inspect();
  void eraseAgents(Drag& drag, RemoteControl& remote) const;
  float obstacleRadius(const Drag& drag) const;
  Vec3 place() const { return session_.camera.unproject(at_); }
  double lengthOf(float pixels) const { return pixels / session_.camera.zoom(); }

  Session& session_;
  Pixel at_{-1, -1};
  std::optional<Drag> drag_;
};

}  // namespace flockd::viewer
