#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engine/sim/lanes/batch.h"
#include "engine/sim/safety/brakes.h"

namespace flockd {

// Whom the next moves of a batch's agents could come too close to. Most moves are clear of
// everyone, and the lanes find that out, so only the rest are looked at one by one.
class Contacts {
 public:
  // Agents are to keep `distance` apart, if that is above 0, and no path is beyond `farthest`.
  Contacts(Batch& batch, const Brakes& brakes, double distance, double farthest);

  // Makes an agent a suspect for another reason.
  void suspect(size_t i) { suspects_[i / 64] |= uint64_t{1} << i % 64; }

  // Calls visit(i, contacts) for each agent whose path may leave its cell, with all that a change
  // of that size could bring it too close to.
  void forEachSuspect(const std::function<void(size_t, std::span<const Contact>)>& visit) const;

  using Meeting = Scratch::Meeting;
  using Bits = std::array<uint64_t, Batch::kCapacity / 64 + 1>;

  struct Sweep {
    float distance = 0, radius = 0, kick = 0;
    Bits& suspects;
    Column<Meeting>& meetings;  // with room to spare
    size_t count = 0;
  };

 private:
  static constexpr size_t kMostLanes = kWidestVectorBytes / sizeof(float);

  const Batch& batch_;
  Bits suspects_{};
  std::span<Column<Meeting>> meetings_;  // with each population
};

}  // namespace flockd
