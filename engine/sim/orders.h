#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/vec3.h"

// Control from outside: what chosen agents are told, and what they perceive.
namespace flockd {

struct Batch;
struct Scene;

// Chosen agents, in the caller's order.
class Roster {
 public:
  // Throws InputError if an id is repeated.
  explicit Roster(std::span<const uint32_t> ids);

  size_t size() const { return entries_.size(); }
  std::optional<uint32_t> indexOf(uint32_t id) const;

 private:
  std::vector<std::pair<uint32_t, uint32_t>> entries_;  // id and index, ascending
};

// They hold for one tick. Speed limits, the body and the safety layer come after them.
struct Orders {
  enum class Kind { kAcceleration, kAddedAcceleration, kVelocity };

  const Roster& roster;
  Kind kind;
  std::vector<float> values;  // a vector for each agent of the roster
};

void obey(Batch& batch, const Orders& orders);

// Each agent has a row for itself (position, velocity, species), and then one for each of its
// nearest neighbours (offset, velocity, species). An empty row is 0, with the species -1.
struct Observations {
  static constexpr size_t kMostNeighbours = 32;

  std::vector<float> rows;
  std::vector<uint32_t> neighbor_ids;  // UINT32_MAX for an empty row
};

// The scene is sorted, and has its reports. All the rows of an agent that is gone are empty.
Observations observe(const Scene& scene, const Roster& roster, size_t neighbours);

}  // namespace flockd
