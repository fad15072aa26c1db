#pragma once

#include <cstdint>

#include "common/random.h"
#include "common/vec3.h"

namespace flockd {

// Each use of chance has its own stream, so that adding one changes no other.
enum class Purpose : uint16_t {
  kPlacement,
  kParting,
  kNoise,
  kFood,
  kReportError,
  kReportLoss,
  kSpread,
  kRule,
  kStartingState,
  kOwnGoal,
  kField
};

inline FLOCKD_HOST_DEVICE Random randomFor(uint64_t seed, Purpose purpose, uint64_t tick,
                                           uint32_t id) {
  return {seed, static_cast<uint16_t>(purpose), tick, id};
}

// For random numbers in lanes. They are drawn once a tick, and each agent scrambles them with its
// id, which costs a tenth of drawing from a stream of its own.
struct RandomKeys {
  static constexpr int kBellDraws = 12;  // their sum has the deviation 1

  RandomKeys() = default;
  RandomKeys(uint64_t seed, Purpose purpose, uint64_t tick, uint32_t stream) {
    Random random = randomFor(seed, purpose, tick, stream);
    for (uint32_t& key : keys) key = random.bits();
  }

  std::array<uint32_t, kBellDraws + 1> keys;
};

inline FLOCKD_HOST_DEVICE Vec3 randomInUnitBall(Random& random, int dimensions) {
  for (;;) {
    Vec3 point;
    for (int axis = 0; axis < dimensions; ++axis) point[axis] = random.uniform(-1, 1);
    if (dot(point, point) <= 1) return point;
  }
}

inline FLOCKD_HOST_DEVICE Vec3 randomDirection(Random& random, int dimensions) {
  return unit(randomInUnitBall(random, dimensions));
}

// An agent's own direction, for when nothing else gives it one.
inline FLOCKD_HOST_DEVICE Vec3 directionFromId(uint32_t id, int dimensions) {
  Random random = randomFor(0, Purpose::kParting, 0, id);
  return randomDirection(random, dimensions);
}

}  // namespace flockd
