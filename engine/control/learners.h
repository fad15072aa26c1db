#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/json_fwd.h"
#include "engine/sim/world.h"

// The agents that a program steers.
namespace flockd {

// In ascending order.
std::vector<uint32_t> idsOfSpecies(const World& world, uint32_t species);

// Those with the key `learns`, or else the first.
std::vector<uint32_t> learningSpecies(const Settings& settings);

// As idsOfSpecies, but it throws InputError if there are none.
std::vector<uint32_t> idsOfTeam(const World& world, uint32_t species);

// The length of a row that holds the features of any of these species.
size_t featureWidthOf(const World& world, std::span<const uint32_t> species);

// The reply to the command `task`.
// Throws InputError if a team has no agents.
Json describeTask(const World& world);

// Throws InputError, which names the agent, unless each number is within 1e9 of 0.
void checkOrders(std::span<const float> values, const AgentSelection& agents,
                 const std::string& key);

}  // namespace flockd
