#pragma once

#include <span>

#include "engine/sim/neighbours/nearby_places.h"
#include "engine/sim/safety/brakes.h"
#include "engine/sim/state/world_state.h"

// Checks between two steps that every agent can stop. Where brakes have no limit, all can.
namespace flockd {

// The stopping paths of some agents.
class StoppingPaths {
 public:
  // For so many agents of up to this speed.
  StoppingPaths(const Model& model, double top_speed, size_t count);

  // Likewise. It starts with those of the state that could meet a path which starts in the region.
  static StoppingPaths around(const WorldState& state, const Box& region, double top_speed,
                              size_t count);

  void add(const Agent& agent);

  // Whether its path keeps its distance from all the others.
  bool leaveRoomFor(const Agent& agent) const;

 private:
  struct Path {
    uint32_t id;
    Place start;
    Vec3 way;
  };

  void forEachPiece(const Path& path, auto visit) const;

  Space space_;
  Brakes brakes_;
  double least_gap_, piece_;
  std::vector<Path> paths_;
  NearbyPlaces pieces_;  // a long path is filed in several places
  std::vector<uint32_t> path_of_piece_;
};

// Slows new agents, which are not in `paths` yet, until each can stop. Gives the ids of those.
std::vector<uint32_t> slowToSafeSpeeds(const Model& model, StoppingPaths& paths, Agents& agents);

// The same for all the agents of a world that is about to start.
void slowToSafeSpeeds(WorldState& state);

// A sentence that names the agents which cannot keep to the limits. Empty if there are none.
std::string describeUnstoppable(const WorldState& state);

}  // namespace flockd
