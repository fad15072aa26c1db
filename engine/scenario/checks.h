#pragma once

#include <string>
#include <string_view>

#include "engine/sim/settings.h"

// What no single key's range can say. Each throws InputError.
namespace flockd {

// Where the scenario lists species, messages name their keys in full.
void checkSettings(const Settings& settings, bool lists_species);

// Of something that columns of a table are named after.
void checkName(const std::string& name, const std::string& key);

// Of something that formulas name. `what` says what it is.
void checkFormulaName(const std::string& name, const std::string& what);

// The index of the species that `key` names.
uint32_t speciesIn(const Settings& settings, const std::string& name, const std::string& key);

void checkSpeciesCount(size_t count);
size_t mostThingsOf(std::string_view kind);
void checkThingCount(std::string_view kind, size_t count);
void checkThingCounts(const Scenery& scenery);

}  // namespace flockd
