#pragma once

#include "viewer/options.h"

namespace flockd::viewer {

// Returns the exit status.
int runViewer(const ViewerOptions& options);

}  // namespace flockd::viewer
