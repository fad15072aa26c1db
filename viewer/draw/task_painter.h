#pragma once

#include "protocol/view/frame.h"
#include "viewer/draw/canvas.h"

namespace flockd::viewer {

// What is left of a learning task's field, and the way from each agent to its own goal.
void drawTaskScenery(const ViewFrame& frame, const Scene& scene, const Canvas& canvas);

}  // namespace flockd::viewer
