#pragma once

#include <array>
#include <cstdint>

#include "engine/sim/lanes/batch.h"

namespace flockd {

// A search finds so many neighbours, which fit in the registers. More take further searches.
constexpr int kRanksAtOnce = 4;

constexpr uint32_t kEverySpecies = UINT32_MAX;

// For each agent of a batch, its next nearest neighbours so far. Equals go by their numbers.
struct Ranking {  // NOLINT(cppcoreguidelines-pro-type-member-init): start() sets what is read
  struct Rank {
    Batch::Values<float> distance2;
    Batch::Values<uint32_t> number;  // a row, counted through the grids searched; or kNobody
  };

  // With nobody. It then ranks the nearest, or those that follow the ones that it had.
  void start(const Batch& batch, bool after_the_last);

  std::array<Rank, kRanksAtOnce> ranks;
  Rank passed;  // the last that the search before found, if it `goes_on`
  bool goes_on = false;
  uint32_t first_number = 0;  // of the next grid
};

// Adds those that are seen within perception_radius. `species` has bits, as in Relations.
void rankNeighbours(Batch& batch, const AgentGrid& observed, uint32_t species, Ranking& ranking);

}  // namespace flockd
