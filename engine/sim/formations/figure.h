#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "common/vec3.h"

namespace flockd {

using Light = std::array<uint8_t, 3>;  // red, green and blue

// What a formation or a show draws.
struct Figure {
  bool operator==(const Figure&) const = default;

  std::vector<Vec3> points;
  std::vector<Light> lights;  // of each point, or none
};

}  // namespace flockd
