#pragma once

#include <optional>
#include <string>
#include <vector>

#include "viewer/session.h"

namespace flockd::viewer {

// What a gesture would make or remove if it ended now.
struct Draft {
  std::vector<Shape> shapes;
  Color color = palette::kText;
  std::string label;  // its sizes
  std::optional<Vec3> cursor;
};

// The spacing of the grid that drawn points snap to.
double snapStep(const Session& session);

// The part of a map's or floor plan's wall that the eraser takes at a place, if there is one. It
// also bites out of an obstacle with a long, winding outline, which is too much to lose in a click.
std::optional<Box> wallBiteAt(const Session& session, Vec3 place);

// A shape that is being drawn with one of the drawing tools.
class Sketch {
 public:
  explicit Sketch(Session& session) : session_(session) {}

  // With `is_free`, points do not snap.
  void press(Tool tool, Pixel at, bool is_free);
  void release(Pixel at, bool has_moved);

  // Returns false if nothing was being drawn.
  bool cancel();

  Draft draft(Tool tool, Pixel at) const;

 private:
  Vec3 snapped(Pixel at) const;
  Box doorAt(Vec3 place) const;
  Box boxTo(Vec3 corner) const;
  std::vector<Vec3> wallTo(Vec3 corner) const;
  bool drawsLine() const;
  uint64_t groupSize(const Box& box) const;
  std::string sizeText(Vec3 corner) const;
  void addCorner(Vec3 corner, RemoteControl& remote);
  void finish(Vec3 corner, RemoteControl& remote) const;

  Session& session_;
  Tool tool_ = Tool::kWall;
  bool is_free_ = false;
  std::vector<Vec3> corners_;  // so far
};

}  // namespace flockd::viewer
