#pragma once

#include <cstdint>

#include "engine/sim/settings.h"

// The one estimate of a world's memory. Whatever makes a world, or makes it grow, asks it first.
namespace flockd {

// What the program does with its worlds, besides stepping them.
struct MemoryPolicy {
  double share = 1;  // of the process's memory, that a world may plan with
  int copies = 1;    // of a world's state, that may exist beside it at one time
};

// Sets the policy for this thread, while it lives.
class MemoryScope {
 public:
  explicit MemoryScope(MemoryPolicy policy);
  MemoryScope(const MemoryScope&) = delete;
  MemoryScope& operator=(const MemoryScope&) = delete;
  ~MemoryScope();

 private:
  MemoryPolicy outer_;
};

class Footprint {
 public:
  explicit Footprint(const Settings& settings);

  void add(const Obstacle& obstacle);
  void add(const Food& food);

  // At its peak. `past_agents` is the most that a tick of its past holds.
  uint64_t bytesFor(uint64_t agents, uint64_t past_agents = 0) const;

 private:
  void addThing(const Thing& thing);
  void addShape(const Shape& shape);

  double side_;
  uint64_t agent_bytes_, working_bytes_, past_bytes_;  // for each agent
  uint64_t fixed_bytes_ = 0;
};

// Throws a temporary InputError with the code "limit" if `needed` bytes are too many for so many
// agents. A world that needs no more than it did `before` always passes, so that it can shrink.
void requireMemory(uint64_t needed, uint64_t agents, uint64_t before = 0);

}  // namespace flockd
