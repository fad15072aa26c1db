#pragma once

#include <cstdint>
#include <span>

#include "common/vec3.h"

// Agents and slots are paired so that no exchange between two lowers the sum of the squared
// distances. Straight paths to such slots seldom meet (Turpin, Michael and Kumar 2014).
namespace flockd {

struct Spot {
  Vec3 point;
  uint32_t key;  // the agent's id, or the slot's number
  uint32_t row = 0;
};

// Reorders both, so that each agent has the index of its slot. It is quick, since it tries only
// the exchanges within groups of a few hundred.
void pairUp(std::span<Spot> agents, std::span<Spot> slots);

// Then makes every exchange that is left. The time grows with the square of their number.
void finishPairing(std::span<const Spot> agents, std::span<Spot> slots);

}  // namespace flockd
