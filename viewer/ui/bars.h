#pragma once

#include "viewer/session.h"

namespace flockd::viewer {

// Pause, step and restart, then the tools, or a recording's time line.
void showToolBar(Session& session, const Viewport& place);

// The state, the count and the rates, then a key to the colours and a scale.
void showStatusBar(const Session& session, const Viewport& place);

}  // namespace flockd::viewer
