#pragma once

#include <optional>

#include "engine/sim/safety/planes.h"
#include "engine/sim/settings.h"
#include "engine/sim/terrain/terrain.h"

namespace flockd {

// What the safety layer keeps agents within: the geofence and the world's walls. With a geofence,
// the edges of a torus are walls too.
class Fence {
 public:
  explicit Fence(const Settings& settings);

  const Box& bounds() const { return box_; }

  // Allows for the rounding of a position that was given on the fence itself.
  bool contains(Vec3 point) const;

  // A quick test: false if no move of that length can reach it.
  bool mayBeNear(Vec3 point, double distance) const;

  // If the move leaves, or ends within `spare` of leaving, a plane that cuts it off.
  std::optional<Plane> crossedBy(Vec3 from, Vec3 move, double spare = 0) const;

 private:
  int dimensions_;
  double rounding_;
  Box box_;
  std::optional<Shape> ball_;
  std::optional<Terrain> polygon_;  // its edges stop a move from either side
};

// As Fence::crossedBy, and also for touching something solid. The terrain may be null.
std::optional<Plane> barrierAcross(const Fence& fence, const Terrain* terrain, Vec3 from, Vec3 move,
                                   double spare = 0);

}  // namespace flockd
