#pragma once

#include <functional>
#include <span>

#include "engine/lab/export/flight.h"
#include "engine/sim/safety/fence.h"

namespace flockd {

// Infinite, or for the distance 0, where there is none.
struct FlightLimits {
  double min_distance = 0, speed = INFINITY, climb_rate = INFINITY, acceleration = INFINITY;
};

// The scenario's, and `unset` for those that it leaves unset.
FlightLimits limitsOf(const Settings& settings, const FlightLimits& unset = {});

// Calls visit(first, second, offset) for each two of a flight's points within the reach, and
// perhaps twice.
void forEachPairWithin(const Flight& flight, std::span<const Vec3> points, double reach,
                       const std::function<void(size_t, size_t, Vec3)>& visit);

// A point of the flight, as the engine has it.
Vec3 enginePointOf(const Flight& flight, Vec3 point);

// Finds the worst of each limit in what is to be exported.
class LimitCheck {
 public:
  LimitCheck(const Flight& flight, const FlightLimits& limits);

  // All drones fly straight from these points to the next.
  void noteMoves(std::span<const Vec3> from, std::span<const Vec3> to, double time);
  void noteMotion(size_t drone, double time, Vec3 velocity, Vec3 acceleration);
  void noteFitError(size_t drone, double time, double error, double tolerance);

  bool holds() const { return holdsUnder(limits_); }
  bool holdsUnder(const FlightLimits& limits) const;

  // For each measure: its value, its limit, the drones and the time.
  Json toJson() const;

  // Throws an InputError that gives the same, unless all limits hold.
  void requireHolds(const std::string& advice) const;

 private:
  struct Worst {
    void note(double of_value, double at_time, size_t of_drone) {
      if (!(of_value <= value)) *this = {of_value, at_time, of_drone};
    }

    double value = -INFINITY, time = 0;
    size_t drone = 0;
    std::optional<size_t> other{};
  };
  struct Measure {
    const char* name;
    Worst worst;
    double limit;
    bool is_broken;
  };

  std::vector<Measure> measuresUnder(const FlightLimits& limits) const;
  void noteBarriers(size_t drone, double time, Vec3 from, Vec3 to);

  const Flight& flight_;
  FlightLimits limits_;
  double tolerance_ = INFINITY;
  Worst distance_{INFINITY}, speed_, level_speed_, climb_rate_, acceleration_, fit_error_;
  Worst outside_, inside_;  // the fence, and something solid
};

}  // namespace flockd
