#include "common/space.h"

#include <algorithm>
#include <cmath>

namespace flockd {

uint32_t Space::fractionOutside(int axis, double coordinate) const {
  if (size_[axis] == 0) return 0;
  const double nearest = std::floor(coordinate / quantum_[axis] + 0.5);
  if (!wraps_) return static_cast<uint32_t>(std::clamp<double>(nearest, 0, kFarWall));
  return static_cast<uint32_t>(nearest - 0x1p32 * std::floor(nearest * 0x1p-32));
}

double Space::shortestCoordinate(int axis, uint32_t fraction) const {
  const double exact = coordinate(axis, fraction);
  // At this scale one decimal step is longer than a fraction, so at most one decimal fits. If a
  // shorter one exists, it is this one with zeros at its end.
  double scale = 1;
  while (scale * 10 * quantum_[axis] < 1) scale *= 10;
  for (;; scale *= 10) {
    const double decimal = std::floor(exact * scale + 0.5) / scale;
    if (decimal <= size_[axis] && this->fraction(axis, decimal) == fraction) return decimal;
    if (scale * quantum_[axis] > 100) return std::min(exact, size_[axis]);
  }
}

uint32_t Space::reach(int axis, double length) const {
  // The slack covers the rounding of a distance that is computed in floats.
  return static_cast<uint32_t>(std::min(length / quantum_[axis] * (1 + 1e-6) + 2, 0x1p31));
}

}  // namespace flockd
