#pragma once

#include <cstdint>

#include "engine/sim/settings.h"

// What no single key's range can say. Each throws InputError.
namespace flockd {

// Where the scenario lists species, messages name their keys in full.
void checkSettings(const Settings& settings, bool lists_species);

void checkSpeciesCount(size_t count);
void checkMemoryFor(uint64_t agents);

}  // namespace flockd
