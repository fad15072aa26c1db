#pragma once

#include <optional>

#include "engine/sim/settings.h"

namespace flockd {

// How a body stops: straight on, and slower in each tick by as much as its acceleration allows.
// A path is the way from an agent to where it then comes to rest.
class Brakes {
 public:
  explicit Brakes(const Settings& settings);

  // Without a limit, any agent can stop in the next tick.
  bool areLimited() const { return kick_ < INFINITY; }

  // The most that a velocity changes in a tick. It is a little under the limit, so that the limit
  // also holds for positions that have been rounded.
  double kick() const { return kick_; }

  Vec3 braked(Vec3 velocity) const;

  // Of one who flies the next tick at this velocity, and then brakes.
  double lengthOfPath(double speed) const;
  Vec3 pathOf(Vec3 velocity) const;
  Vec3 velocityFor(Vec3 path) const;

  // Of one who has this velocity, and brakes now.
  Vec3 stoppingPath(Vec3 velocity) const { return pathOf(braked(velocity)); }

  // How far rounding can take an agent off the path of that speed.
  double driftAt(double speed) const;

  // The longest path that is allowed. Only the nearest copy of a neighbour round a torus is seen.
  double longestPath() const { return longest_; }

 private:
  double dt_, rounding_, diagonal_, longest_, kick_;
};

// Whether the safety layer is on, and must keep to an acceleration limit.
inline bool brakesAreLimited(const Settings& settings) {
  return settings.safety.isOn() && settings.sensing.max_acceleration;
}

// The shortest way from one path to another that starts at `offset` from it. The other agent
// computes exactly the opposite.
Vec3 gapBetweenPaths(Vec3 own, Vec3 offset, Vec3 other);

// A gap below this is too small. It allows for the rounding of positions min_distance apart.
double leastGapOf(const Settings& settings);

}  // namespace flockd
