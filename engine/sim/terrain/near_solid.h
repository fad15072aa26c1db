#pragma once

#include <cstdint>

namespace flockd {

// An agent that may have something solid within its reach.
struct NearSolid {
  uint32_t agent;
  float clearance;  // surely nothing solid is nearer
};

}  // namespace flockd
