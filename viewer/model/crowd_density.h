#pragma once

#include <span>
#include <vector>

#include "viewer/model/marks.h"

namespace flockd::viewer {

// Agents for each unit of area, on a grid over the part of the window that a 2-D world covers.
struct CrowdDensity {
  // Each agent is spread over a Gaussian with the deviation `blur`, in units of the world.
  CrowdDensity(const ViewFrame& frame, std::span<const Mark> marks, const Camera& camera,
               double blur);

  Viewport extent;
  size_t width = 0;
  std::vector<float> cells;  // row by row, from the top
};

}  // namespace flockd::viewer
