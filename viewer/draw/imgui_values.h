#pragma once

#include <imgui.h>

#include <bit>

#include "viewer/model/camera.h"
#include "viewer/model/palette.h"

namespace flockd::viewer {

inline ImU32 packed(Color color) { return std::bit_cast<ImU32>(color); }
inline ImVec2 toImGui(Pixel at) { return {at.x, at.y}; }

}  // namespace flockd::viewer
