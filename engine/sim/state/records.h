#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/shape.h"
#include "engine/sim/measure/tallies.h"
#include "engine/sim/rules/faults.h"
#include "engine/sim/state/agents.h"
#include "engine/sim/tasks/task_settings.h"
#include "engine/sim/wayfinding/route_memory.h"

// What a world is told, and what it tells.
namespace flockd {

constexpr uint64_t kMostIds = UINT32_MAX;

// How often the safety layer changed a move, and how often that took more than max_acceleration.
struct Interventions {
  uint64_t corrections = 0, overloads = 0;
};

// The counters of a run.
struct Progress {
  uint64_t tick = 0;
  uint64_t next_id = 0;
  std::vector<uint64_t> caught, arrived;     // of each species
  std::vector<Interventions> interventions;  // likewise
  Tallies tallies;
  RouteMemory routes = {};
};

// Something that an agent did in a step, to be settled when all have moved.
struct Claim {
  enum class Kind {
    kProgress,
    kCollide,
    kCatch,
    kCatchJointly,
    kEat,
    kPassWaypoint,
    kArrive,
    kReachOwnGoal
  };
  struct Where {
    uint32_t population = 0, index = 0;
  };

  Kind kind;
  Where agent;
  Where target;  // the other agent, or kNobody for a wall; or as its index alone, the food or goal
  double distance = 0;
};

// What an agent has done that a task may reward.
struct Earning {
  Deed deed;
  uint32_t agent_id, species;
  double amount = 1;
};

// What the batches of a step leave to be settled.
struct StepOutput {
  std::vector<Claim> claims;
  std::vector<Interventions> interventions;  // of each species, once there is one
  std::vector<Crossing> crossings;
  std::optional<Faults> faults;
  std::vector<Earning> earnings = {};  // settling adds these
};

struct Event {
  enum class Kind { kCaught, kArrived, kCollided };
  static constexpr std::array<std::string_view, 3> kNames{"caught", "arrived", "collided"};

  Kind kind;
  uint32_t agent_id, species;
  std::optional<uint64_t> cause;  // the id of the predator, of the goal, or of the other body
};

struct Spawn {
  uint32_t species = 0;
  uint64_t count = 0;
  std::optional<Shape> region;   // the species' `start` if there is none
  std::optional<Vec3> velocity;  // a random heading at start_speed if there is none
  bool as_many_as_fit = false;   // then a lack of room is no error
  bool starts_world = false;     // then safe speeds are picked later, for all species together
};

struct Inspection {
  Agent agent;
  std::map<std::string, float> named;              // its named columns
  std::vector<uint32_t> neighbor_ids;              // within perception_radius, ascending
  std::map<std::string, std::vector<float>> sums;  // of its formula: a number, or one for each axis
  std::map<std::string, Vec3> forces;              // by rule, as accelerations
};

// Agents with no path to where they are heading.
struct Stranded {
  uint32_t species;
  uint32_t leg;  // the index of a waypoint; one past the last is the goal
  uint64_t count;
};

}  // namespace flockd
