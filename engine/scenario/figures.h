#pragma once

#include <string>

#include "common/json_fwd.h"
#include "engine/sim/settings.h"

// The figures that formations draw. Each function throws InputError.
namespace flockd {

class CsvReader;

// A list of points, from the columns x, y and perhaps z.
Json readFigure(CsvReader& table);

// Checks the scenario's `figures`, which may be null, and gives each species with a `formation`
// its slots.
void resolveFormations(const Json* figures, Settings& settings);

}  // namespace flockd
