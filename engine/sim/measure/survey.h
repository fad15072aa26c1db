#pragma once

#include <utility>
#include <vector>

#include "engine/sim/lanes/batch.h"

// The passes of the neighbour loop that measuring needs.
namespace flockd {

// Who is near whom. Agents are numbered through the sorted populations, one after another.
struct Survey {
  bool within_species = false;         // then other species are not there at all
  std::vector<uint32_t> first_number;  // of each population, and then the total

  Column<uint32_t> neighbors;  // how many lie within the agent's perception_radius
  Column<float> nearest;       // infinity beyond its population's widest perception_radius
  Column<uint32_t> label;      // the number of an agent in the same cluster, at most its own
};

// Fills in the batch's part of the survey. A label is the lowest number among self and neighbours.
void surveyBatch(Batch& batch, Survey& survey);

// Lowers `nearest` to the distance of any other that is within the radius, and perhaps beyond it.
void findNearestOthers(Batch& batch, const AgentGrid& observed, double radius, bool within_species,
                       Batch::Values<float>& nearest);

// Two labels that are in one cluster.
using Bridge = std::pair<uint32_t, uint32_t>;

// Adds a bridge, at least once, for each pair of neighbours whose labels differ.
void findBridges(Batch& batch, const Survey& survey, std::vector<Bridge>& bridges);

}  // namespace flockd
