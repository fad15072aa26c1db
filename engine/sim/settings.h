#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/shape.h"
#include "common/space.h"
#include "engine/sim/state/network.h"
#include "engine/sim/state/scenery.h"

// Units, defaults, ranges and meanings are declared in engine/scenario/*_keys.cpp, which also fill
// these structures. The simulation trusts them.
namespace flockd {

enum class Boundary { kWrapping, kBounce, kSoft, kClamp };
enum class Law { kReynolds, kLinear, kVicsek, kCouzin, kPedestrian, kNeural };

using Names = std::vector<std::string>;

struct Species {
  std::string name;
  std::string color;
  uint64_t count = 0;
  std::optional<Shape> start;
  double start_speed = 0;

  Law law = Law::kReynolds;
  double perception_radius = 0, separation_radius = 0, alignment_radius = 0, cohesion_radius = 0;
  double fov = 0;
  double separation_weight = 0, alignment_weight = 0, cohesion_weight = 0;
  double max_speed = 0, min_speed = 0, max_force = 0, steering_force = 0;
  double noise = 0;
  std::optional<double> max_turn_rate;

  std::optional<Names> flocks_with, keeps_clear_of;
  Names chases, flees;
  double catch_radius = 0, flee_radius = 0, chase_weight = 0, flee_weight = 0;

  double look_ahead = 0, obstacle_weight = 0;
  std::optional<std::string> goal;
  std::vector<Vec3> waypoints;
  bool loop_waypoints = false;
  double waypoint_radius = 0, goal_weight = 0;
  std::optional<Vec3> direction, home;
  double home_radius = 0, direction_weight = 0, home_weight = 0, attractor_weight = 0;

  double energy_use = 0, food_energy = 0, food_radius = 0, food_weight = 0;
  uint64_t party_size = 1;
  double party_weight = 0;
  double body_radius = 0, time_gap = 0, reaction_time = 0;

  std::optional<Network> network;
  std::optional<std::string> formation;
  std::shared_ptr<const std::vector<Vec3>> slots;  // the points of that figure

  bool hasRoute() const { return goal || !waypoints.empty(); }

  // Slots count from 1. Null if there is none of that number.
  const Vec3* slot(uint32_t number) const {
    return slots && number - 1 < slots->size() ? &(*slots)[number - 1] : nullptr;
  }
};

struct Safety {
  std::optional<double> min_distance;
  std::optional<Shape> geofence;
  std::vector<Shape> no_fly;

  bool isOn() const { return min_distance || geofence || !no_fly.empty(); }
  bool operator==(const Safety&) const = default;
};

struct Sensing {
  double position_error = 0, loss = 0;
  uint64_t delay_ticks = 0;
  std::optional<double> max_acceleration;
  double smoothing = 0;

  // Then agents know each other by their reports, and not by the truth.
  bool goesByReports() const { return position_error > 0 || loss > 0 || delay_ticks > 0; }
};

struct Settings {
  std::string description;
  Vec3 world;  // z is 0 in 2-D
  Boundary boundary_mode = Boundary::kWrapping;
  double boundary_margin = 0, boundary_weight = 0;
  uint64_t seed = 0;
  double dt = 0;
  std::optional<double> path_cell_size;
  std::vector<Species> species;  // at least one
  Scenery scenery;
  Safety safety;
  Sensing sensing;
  uint64_t document_bytes = 0;  // what its keys, figures and timeline take as JSON in memory

  Space space() const { return {world, boundary_mode == Boundary::kWrapping}; }

  // Throws InputError if there is none.
  uint32_t speciesNamed(const std::string& name) const;
};

}  // namespace flockd
