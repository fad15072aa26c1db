#pragma once

#include <cstdint>
#include <vector>

namespace flockd {

class World;

struct Picture {
  int width = 0, height = 0;
  std::vector<uint8_t> pixels;  // red, green and blue, from the top row
};

// From above. As in the viewer, y is upwards only in 3-D and on a floor plan. In 3-D the solids and
// goals are those at half the world's height.
Picture pictureOf(const World& world, int longer_side);

}  // namespace flockd
