#pragma once

#include <functional>
#include <string_view>

#include "engine/sim/world.h"

// One tick as a binary cloud of points, with each agent's velocity, id and species.
namespace flockd {

using ByteSink = std::function<void(std::string_view)>;

void writeVtp(const ByteSink& write, const World& world);  // VTK's XML PolyData
void writePly(const ByteSink& write, const World& world);

}  // namespace flockd
