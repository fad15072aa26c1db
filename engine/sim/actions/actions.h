#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/vec3.h"

// Control from outside: what chosen agents are told, and what they perceive.
namespace flockd {

struct Batch;
struct WorldState;

// Chosen agents, in the caller's order. Its memory follows their number, whatever their ids.
class AgentSelection {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  // Throws InputError if an id is repeated.
  explicit AgentSelection(std::span<const uint32_t> ids);

  size_t size() const { return size_; }

  uint32_t idAt(uint32_t index) const {
    return links_.empty() ? first_id_ + index : links_[index].id;
  }

  uint32_t indexOf(uint32_t id) const {
    if (chains_.empty()) return id - first_id_ < size_ ? id - first_id_ : kAbsent;
    uint32_t index = chains_[chainOf(id)];
    while (index != kAbsent && links_[index].id != id) index = links_[index].next;
    return index;
  }

 private:
  struct Link {
    uint32_t id, next;
  };

  // Multiplying first spreads ids that have a common stride.
  size_t chainOf(uint32_t id) const { return uint64_t{id * 0x9E3779B9U} * chains_.size() >> 32; }

  size_t size_;
  uint32_t first_id_;

  // A hash table. Consecutive ids, the usual case, need none.
  std::vector<uint32_t> chains_;
  std::vector<Link> links_;
};

// They hold for one tick. Speed limits, the body and the safety layer come after them.
struct Actions {
  enum class Kind { kAcceleration, kAddedAcceleration, kVelocity };

  // On one axis: the next velocity, where the laws had come to `next`.
  static FLOCKD_HOST_DEVICE float applied(Kind how, float value, float velocity, float next,
                                          float dt) {
    if (how == Kind::kVelocity) return value;
    return (how == Kind::kAddedAcceleration ? next : velocity) + value * dt;
  }

  // Each value is then clipped to -1 to 1, and is a share of steering_force or of max_speed.
  bool isOfTask() const { return !rewards.empty(); }

  const AgentSelection& selection;
  Kind kind;
  std::span<const float> values;  // a vector for each agent of the selection
  std::span<float> rewards = {};  // the step writes one for each agent, if there is room
};

// Whether the actions, or a top speed of 0, overrule all that the law would decide for the batch.
// The step then keeps the velocities in its place, and searches no neighbours for it.
bool overrulesLaw(const Batch& batch);
void keepVelocities(Batch& batch);

// Those of the batch, if it has any.
void applyActions(Batch& batch);

// Each agent has a row for itself (position, velocity, species), and then one for each of its
// nearest neighbours (offset, velocity, species). An empty row is 0, with the species -1.
struct Observations {
  static constexpr size_t kMostNeighbours = 32;

  // As bytes, which a reply takes over with no copy.
  std::vector<uint8_t> rows;          // float
  std::vector<uint8_t> neighbor_ids;  // uint32_t; UINT32_MAX for an empty row
};

// The state is sorted, and has its reports. All the rows of an agent that is gone are empty.
Observations observe(const WorldState& state, const AgentSelection& selection, size_t neighbours);

}  // namespace flockd
