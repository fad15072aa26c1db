#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/shape.h"

// The settings that tasks are made of. engine/scenario/task_keys.cpp declares and fills them.
namespace flockd {

enum class OnCatch { kLeave, kReappear };

// What an agent can be rewarded for.
enum class Deed { kCatch, kCaught, kArrival, kCollision, kBite, kCover, kProgress };
constexpr size_t kDeeds = 7;

struct Observes {
  std::optional<std::vector<std::string>> species;
  uint64_t nearest = 0, rays = 0, field = 0;
  bool food = false;

  // These follow from the keys.
  std::vector<uint32_t> species_indices;
  std::vector<Vec3> ray_directions;
};

struct Rewards {
  std::array<double, kDeeds> of_deed{};
  bool shared = false;
};

// The part that a species has in a task.
struct Role {
  double mass = 0, friction = 0;
  uint64_t catchers = 1;
  OnCatch on_catch{};
  std::optional<Shape> own_goal;
  bool covers_field = false;

  bool learns = false;
  std::optional<std::string> delivers;
  std::optional<uint32_t> delivered_species;  // its index
  Observes observes;
  Rewards rewards;
};

struct FieldSettings {
  bool operator==(const FieldSettings&) const = default;

  std::optional<double> cell_size;  // without one, there is no field
  uint64_t peaks = 0;
  std::optional<double> spread;
};

}  // namespace flockd
