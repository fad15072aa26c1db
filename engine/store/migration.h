#pragma once

#include <cstdint>

#include "common/json_fwd.h"
#include "engine/control/run.h"

// Turns what an earlier model stored into what today's would have stored.
namespace flockd {

// Throws InputError, with the code "newer_format", for a model that comes after today's.
void requireKnownModel(uint64_t model);

void migrate(Json& scenario_or_command, uint32_t model);
void migrate(Checkpoint& checkpoint, uint32_t model);

}  // namespace flockd
