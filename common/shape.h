#pragma once

#include <vector>

#include "common/vec3.h"

namespace flockd {

struct Box {
  Vec3 min, max;
  bool operator==(const Box&) const = default;
};

// A region of the world. A ball is a circle in 2-D and a sphere in 3-D.
struct Shape {
  enum class Kind { kBall, kBox, kPolygon };

  Kind kind = Kind::kBall;
  Vec3 center;               // of a ball
  double radius = 0;         // of a ball
  Box box;                   // of a box
  std::vector<Vec3> points;  // of a polygon, which may be concave

  bool operator==(const Shape&) const = default;
};

}  // namespace flockd
