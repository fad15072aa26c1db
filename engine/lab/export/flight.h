#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/control/run.h"

namespace flockd {

// Where each drone of a run is at even times from 0 on, in the user's coordinates.
struct Flight {
  size_t drones() const { return ids.size(); }
  double duration() const { return period * static_cast<double>(points.size() - 1); }

  // On the straight line between two frames.
  Vec3 pointAt(size_t drone, double time) const;

  std::shared_ptr<const Model> model;  // at the start
  double period = 0;
  std::vector<uint32_t> ids;               // ascending
  std::vector<std::vector<Vec3>> points;   // by frame and drone
  std::vector<std::vector<Light>> lights;  // likewise
};

struct FlightRequest {
  uint64_t steps = 0;
  double period = 0;
  std::optional<double> altitude;  // for a 2-D world
  uint64_t bytes_per_point = 0;    // that the caller will need
};

// Frames that do not fall on ticks lie on the quadratic B-spline of the ticks, which keeps their
// speeds and accelerations. Throws InputError if drones come or go, or time does not run evenly.
Flight recordFlight(Run& run, const FlightRequest& request);

// As in "drone-007.csv", with as many digits for each as the highest id has.
std::string fileNameOf(const Flight& flight, size_t drone);

}  // namespace flockd
