#pragma once

#include "viewer/session.h"

namespace flockd::viewer {

// Files, undo, the pace of the run, and pictures.
void showToolBar(Session& session, const Viewport& place);

// The state, the count, the time and the rates, then a key to the colours and a scale.
void showStatusBar(const Session& session, const Viewport& place);

}  // namespace flockd::viewer
