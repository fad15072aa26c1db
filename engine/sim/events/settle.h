#pragma once

#include <vector>

#include "engine/sim/lanes/batch.h"

// What happens once everyone has moved.
namespace flockd {

// Takes the memory for the agents that sources may release in this tick. Returns about how many
// agents' worth of work the functions below have before them; SIZE_MAX if the terrain changes.
size_t prepareToSettle(WorldState& state);

// Grants the claims of the step in order of distance and then id, so the order of work does not
// show.
void settle(WorldState& state);

// Takes away what has outlived its lifetime, and food that is eaten up.
void ageScenery(WorldState& state);

void releaseFromSources(WorldState& state);

}  // namespace flockd
