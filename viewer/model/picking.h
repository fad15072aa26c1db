#pragma once

#include <span>

#include "viewer/model/marks.h"

// What lies under the pointer.
namespace flockd::viewer {

// The nearest within so many pixels, or null.
const Mark* pickMark(std::span<const Mark> marks, Pixel at, float reach);

// The one drawn last, or null.
const SceneThing* pickThing(std::span<const SceneThing> things, const Camera& camera, Pixel at);

}  // namespace flockd::viewer
