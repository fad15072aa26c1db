#pragma once

#include "engine/sim/lanes/batch.h"

// A show in a world. Its drones fly their plan and nothing else, so no order can come between.
namespace flockd {

// The passes that take the place of all others. The world's first three states are the lights.
PassTable showPasses();

// The drones on their pads. Throws InputError for any spawn but the one that starts the world.
Agents placeOnPads(const WorldState& state, const Spawn& spawn);

// Throws an InputError that names the agents which are not where the show, if any, has them now.
void requireOnPlan(const WorldState& state);

// Throws InputError if the world has a show and somebody is given an order.
void refuseOrdersToShow(const WorldState& state, const Actions* actions);

}  // namespace flockd
