#pragma once

#include <cstdint>
#include <vector>

#include "viewer/output/output_file.h"

namespace flockd::viewer {

// RGBA, with the bottom row first, as OpenGL gives it.
struct Picture {
  unsigned width = 0, height = 0;
  std::vector<uint8_t> pixels;
};

// What has been drawn into the current OpenGL context.
Picture readPicture(unsigned width, unsigned height);

void writePng(const Picture& picture, OutputFile& file);

}  // namespace flockd::viewer
