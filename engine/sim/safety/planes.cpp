// Seidel's incremental method: when the best move so far breaks the next plane, the new best lies
// on that plane, which leaves the same problem with one dimension fewer.
#include "engine/sim/safety/planes.h"

#include <algorithm>

namespace flockd {
namespace {

constexpr double kParallel = 1e-9;

class Projection {
 public:
  Projection(Vec3 wanted, std::span<const Plane> planes, double margin)
      : wanted_(wanted), planes_(planes), margin_(margin) {}

  Vec3 inSpace() const {
    Vec3 best = wanted_;
    for (size_t i = 0; i < planes_.size(); ++i) {
      if (breaks(best, i)) best = onPlane(i);
    }
    return best;
  }

 private:
  double excess(Vec3 move, size_t i) const {
    return dot(planes_[i].normal, move) - planes_[i].room + margin_;
  }

  // Half of the margin is tolerance, so that rounding never makes a jam unsolvable.
  bool breaks(Vec3 move, size_t i) const { return excess(move, i) > margin_ / 2; }

  Vec3 onPlane(size_t i) const {
    const Vec3 normal = planes_[i].normal, foot = wanted_ - normal * excess(wanted_, i);
    Vec3 best = foot;
    for (size_t j = 0; j < i; ++j) {
      if (!breaks(best, j)) continue;
      const Vec3 line = cross(normal, planes_[j].normal);
      const double sine2 = dot(line, line);
      if (sine2 < kParallel * kParallel) continue;
      best = onLine(foot - cross(line, normal) * (excess(foot, j) / sine2), unit(line), j);
    }
    return best;
  }

  // `foot` is the point of the line that is nearest to the wanted move.
  Vec3 onLine(Vec3 foot, Vec3 along, size_t count) const {
    double low = -INFINITY, high = INFINITY;
    for (size_t k = 0; k < count; ++k) {
      const double rate = dot(planes_[k].normal, along);
      if (rate > kParallel) high = std::min(high, -excess(foot, k) / rate);
      if (rate < -kParallel) low = std::max(low, -excess(foot, k) / rate);
    }
    return foot + along * std::min(std::max(low, 0.0), high);
  }

  Vec3 wanted_;
  std::span<const Plane> planes_;
  double margin_;
};

}  // namespace

Vec3 nearestAllowed(Vec3 wanted, std::span<const Plane> planes, double margin) {
  return Projection(wanted, planes, margin).inSpace();
}

}  // namespace flockd
