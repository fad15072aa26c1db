#pragma once

#include "engine/scenario/key.h"

// The keys that learning tasks are made of.
namespace flockd {

Keys<Settings> taskWorldKeys();
Keys<Species> taskSpeciesKeys();

// Checks them against the other keys, and works out what follows from them. Throws InputError.
void completeTask(Settings& settings, bool lists_species);

}  // namespace flockd
