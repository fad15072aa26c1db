#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "engine/sim/lanes/batch.h"

// Searches on the neighbour loop that give agents, and not sums.
namespace flockd {

struct Search {
  const AgentGrid& observed;
  const PerSpecies<float>& radius;
  const PerSpecies<uint32_t>* species = nullptr;  // as in Relations; null for anyone
};

// For each agent, the index of the nearest that it sees, or kNobody. The lower id wins a tie.
// Returns false if it is sure that none has found anyone.
bool findNearest(Batch& batch, const Search& search, Batch::Values<uint32_t>& nearest);

// On the radius of a list whose distances are then tested in doubles. It covers their rounding.
constexpr float kListingMargin = 1.001F;

// Calls visit(agent, indices) for each agent that has anyone within the radius, in any direction.
using NeighbourVisit = std::function<void(size_t, std::span<const uint32_t>)>;
void listNeighbours(Batch& batch, const Search& search, const NeighbourVisit& visit);

}  // namespace flockd
