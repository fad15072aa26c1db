#pragma once

#include <span>

#include "common/vec3.h"

namespace flockd {

// Allows the moves m with dot(normal, m) <= room.
struct Plane {
  Vec3 normal;
  double room = 0;

  bool allows(Vec3 move, double margin = 0) const { return dot(normal, move) <= room - margin; }
};

// Another agent, as the safety layer sees it.
struct Contact {
  Vec3 offset, velocity;
};

// The move nearest to `wanted` that stays about `margin` short of every plane. Where there is none
// the result breaks a plane, so the caller must test it.
Vec3 nearestAllowed(Vec3 wanted, std::span<const Plane> planes, double margin);

}  // namespace flockd
