#pragma once

#include "viewer/session.h"

namespace flockd::viewer {

// The tools of the left button, and the setting of the one in hand.
void showToolColumn(Session& session, const Viewport& place);

}  // namespace flockd::viewer
