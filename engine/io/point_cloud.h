#pragma once

#include "common/files.h"
#include "engine/sim/world.h"

// One tick as a binary cloud of points, with each agent's velocity, id and species.
namespace flockd {

void writeVtp(AtomicFile& file, const World& world);  // VTK's XML PolyData
void writePly(AtomicFile& file, const World& world);

}  // namespace flockd
