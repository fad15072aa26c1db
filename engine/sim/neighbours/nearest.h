#pragma once

#include <vector>

#include "engine/sim/lanes/batch.h"

namespace flockd {

struct Nearest {
  double distance = INFINITY;  // if there is nobody
  uint32_t id = 0;
  Claim::Where where;
  Vec3 offset, velocity;
};

enum class Sight { kPerceived, kTrue };

// For each agent of the batch, the nearest that it sees among those in a relation to it.
// Empty if the population has no such relation.
std::vector<Nearest> findNearestRelated(Batch& batch, PerSpecies<uint32_t> Relations::*relation,
                                        const PerSpecies<float>& radius, Sight sight);

}  // namespace flockd
