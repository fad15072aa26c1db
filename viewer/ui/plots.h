#pragma once

#include "viewer/session.h"

namespace flockd::viewer {

// The chosen metrics over time, and the list to choose them from.
void showPlots(Session& session);

}  // namespace flockd::viewer
