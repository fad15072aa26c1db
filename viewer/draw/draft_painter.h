#pragma once

#include "viewer/draw/canvas.h"
#include "viewer/pointer.h"

namespace flockd::viewer {

// What the tool in hand is about to do, with its sizes.
void drawDraft(const Pointer& pointer, const Canvas& canvas);

}  // namespace flockd::viewer
