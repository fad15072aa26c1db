#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace flockd {

// Of one gauge's line. Seen from its first point with y upwards, forward is from left to right.
struct LineTally {
  uint64_t forward = 0, backward = 0;
  std::map<std::string, int64_t> net;  // forward less backward, for each species
  double first_time = 0, last_time = 0;
};

// What the metrics need to know of a run's past.
struct Tallies {
  // A sum over the ticks would gather rounding. And 3 / 10.0 is 0.3, which 3 * 0.1 is not.
  double timeAt(uint64_t tick, double dt) const {
    const double ticks = static_cast<double>(tick - dt_set_at_tick), rate = 1 / dt;
    return dt_set_at_time + (rate == std::floor(rate) ? ticks / rate : ticks * dt);
  }

  uint64_t dt_set_at_tick = 0;
  double dt_set_at_time = 0;
  std::map<std::string, LineTally> lines;  // by the gauge's name
  std::map<uint64_t, uint64_t> arrivals;   // by the goal's id
  std::vector<uint64_t> covered_cells;     // see tasks/cover_field.h

  // In the last step, by the name of the species, and under "" for all. See turn_rate.h.
  std::map<std::string, double> turn_rates;
};

// An agent has crossed a gauge's line in this step.
struct Crossing {
  uint32_t gauge, species;
  bool is_forward;
};

}  // namespace flockd
