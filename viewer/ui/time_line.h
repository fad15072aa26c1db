#pragma once

#include "viewer/session.h"

namespace flockd::viewer {

// A slider over the past of a live run, or over a recording.
void showTimeLine(Session& session, const Viewport& place);

// How fast the run or the recording goes.
void showSpeed(Session& session);

}  // namespace flockd::viewer
