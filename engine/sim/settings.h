#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/shape.h"
#include "engine/sim/space.h"

// Units, defaults, ranges and meanings are declared in engine/scenario/parameters.cpp, which also
// fills these structures. The simulation trusts them.
namespace flockd {

enum class Boundary { kWrapping, kBounce, kSoft, kClamp };
enum class Law { kReynolds, kLinear, kVicsek, kCouzin, kPedestrian };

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
  double max_speed = 0, min_speed = 0, max_force = 0;
  double noise = 0;
  std::optional<double> max_turn_rate;
};

struct Settings {
  Vec3 world;  // z is 0 in 2-D
  Boundary boundary_mode = Boundary::kWrapping;
  double boundary_margin = 0, boundary_weight = 0;
  uint64_t seed = 0;
  double dt = 0;
  std::vector<Species> species;  // at least one

  Space space() const { return {world, boundary_mode == Boundary::kWrapping}; }
};

}  // namespace flockd
