#pragma once

#include <vector>

#include "engine/sim/scene.h"

namespace flockd {

// Puts given agents into an empty scene, with what they were in the ticks before.
// Throws InputError for one that cannot be there.
void admit(Scene& scene, const Agents& agents, std::vector<Agents> past);

}  // namespace flockd
