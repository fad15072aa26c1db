#pragma once

#include <vector>

#include "engine/sim/neighbours/nearby_places.h"
#include "engine/sim/state/world_state.h"

namespace flockd {

// The radius that an agent keeps to itself when it is placed. With a spread, the largest.
double roomOf(const Settings& settings, const Species& species);
double roomOf(const Settings& settings, double body_radius);

// The places that are taken in a region, for keeping new bodies apart from them and each other.
class Bodies {
 public:
  // For so many new bodies of up to this radius. It starts with the state's agents.
  Bodies(const WorldState& state, const Box& region, double largest_radius, size_t count);

  void add(const Place& place, double radius);
  bool hasRoomAt(const Place& place, double radius) const;

 private:
  struct Body {
    Place place;
    double radius;
  };

  static std::vector<Body> presentIn(const WorldState& state, const Box& region);
  Bodies(const Space& space, double reach, const std::vector<Body>& present, size_t count);

  NearbyPlaces places_;
  std::vector<double> radii_;
};

}  // namespace flockd
