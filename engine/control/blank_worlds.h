#pragma once

#include "common/json_fwd.h"

namespace flockd {

// Empty worlds to draw in, for a viewer's New: objects with a name and a scenario.
Json blankWorlds();

}  // namespace flockd
