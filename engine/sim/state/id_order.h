#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/sim/state/agents.h"

namespace flockd {

// For each row of these tables, one table after another: how many of the agents have a lower id.
std::vector<uint32_t> ranksById(std::span<const Agents* const> tables);

}  // namespace flockd
