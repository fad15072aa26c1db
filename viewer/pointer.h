#pragma once

#include <optional>
#include <set>
#include <string>

#include "viewer/sketch.h"

namespace flockd::viewer {

// Turns the mouse into camera moves and commands.
class Pointer {
 public:
  enum class Button { kLeft, kRight, kMiddle };

  // The area that a tool is about to affect.
  struct Outline {
    Pixel center;
    float radius = 0;
  };

  explicit Pointer(Session& session) : session_(session), sketch_(session) {}

  void press(Button button, bool shift);
  void move(Pixel to);
  void release(Button button);
  void scroll(float notches);

  // Once a frame, for what goes on while a button is held.
  void hold();

  // Gives up the shape that is being drawn. Returns false if there is none.
  bool cancel();

  Pixel at() const { return at_; }
  bool isPressed() const { return drag_.has_value(); }
  std::optional<Outline> outline() const;
  Draft draft() const;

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
    std::optional<Box> bite;  // the last, of an eraser that began on a wall

    // The thing that is being moved, if there is a kind.
    std::string kind;
    uint64_t id = 0;
    Vec3 center;
    std::set<uint32_t> erased;
  };

  HitTarget hitTest(Pixel at, bool movable_only) const;
  void biteWalls(Drag& drag, Pixel from, RemoteControl& remote) const;
  void beginTool(Drag& drag);
  void finishTool(Drag& drag, RemoteControl& remote) const;
  void inspect();
  void eraseAgents(Drag& drag, RemoteControl& remote) const;
  float obstacleRadius(const Drag& drag) const;
  Vec3 place() const { return session_.camera.unproject(at_); }
  Shape ballOf(Pixel center, float radius) const {
    return {.center = session_.camera.unproject(center), .radius = lengthOf(radius)};
  }
  double lengthOf(float pixels) const { return pixels / session_.camera.zoom(); }

  Session& session_;
  Sketch sketch_;
  Pixel at_{-1, -1};
  std::optional<Drag> drag_;
};

}  // namespace flockd::viewer
