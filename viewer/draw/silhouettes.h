#pragma once

#include "viewer/model/camera.h"
#include "viewer/model/palette.h"
#include "viewer/model/scene_view.h"

namespace flockd::viewer {

// One pixel of a shape that is `size` pixels from its centre to its tip, in greys. The point is in
// the shape's own units: it heads towards higher x, and lies within a circle of radius 1.
Color silhouettePixel(AgentShape shape, Pixel point, float size);

}  // namespace flockd::viewer
