#pragma once

#include "engine/scenario/key.h"

// The keys under `view`, which tell a viewer how to show a scenario. The simulation never sees
// them, so they stay JSON.
namespace flockd {

Keys<Settings> viewWorldKeys();
Keys<Species> viewSpeciesKeys();

// Of keys whose types have been checked. Throws InputError for a name that stands for nothing.
void checkView(const Json& keys);

// Gives `view` all its keys, at the top level and in each species of `resolved`.
void resolveView(const Json& keys, Json& resolved);

}  // namespace flockd
