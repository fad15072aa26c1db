#include "engine/sim/safety/brakes.h"

#include <algorithm>
#include <tuple>

#include "common/geometry.h"

namespace flockd {
namespace {

// Ericson, Real-Time Collision Detection, 5.1.9.
Vec3 gapFromFirst(Vec3 first, Vec3 offset, Vec3 second) {
  const double a = dot(first, first), b = dot(first, second), e = dot(second, second);
  const double c = dot(first, offset), f = dot(second, offset), determinant = a * e - b * b;
  const auto share = [](double part, double whole) {
    return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0.0;
  };
  const double guess = determinant > 1e-14 * a * e ? share(c * e - b * f, determinant) : 0;
  const double on_second = share(b * guess - f, e), on_first = share(b * on_second + c, a);
  return offset + second * on_second - first * on_first;
}

}  // namespace

Brakes::Brakes(const Settings& settings)
    : dt_(settings.dt),
      rounding_(length(settings.space().quantum())),
      diagonal_(length(settings.world)),
      longest_(settings.space().wraps() ? shortestSide(settings.world) / 9 : INFINITY) {
  const double most = settings.sensing.max_acceleration.value_or(INFINITY) * dt_;
  kick_ = std::max({0.999 * most - 2 * rounding_ / dt_, most / 2, 1e-30});
}

Vec3 Brakes::braked(Vec3 velocity) const { return velocity - limited(velocity, kick_); }

// The speeds are s, s - kick, s - 2 kick and so on. No path that is allowed is near the cap.
double Brakes::lengthOfPath(double speed) const {
  if (speed <= kick_) return speed * dt_;
  const double ticks = std::floor(speed / kick_);
  return std::min(dt_ * (ticks + 1) * (speed - ticks * kick_ / 2),
                  std::max(4 * diagonal_, speed * dt_));
}

Vec3 Brakes::pathOf(Vec3 velocity) const {
  const double speed = length(velocity);
  return velocity * (speed <= kick_ ? dt_ : lengthOfPath(speed) / speed);
}

Vec3 Brakes::velocityFor(Vec3 path) const {
  const double sum = length(path) / dt_;
  if (sum <= kick_) return path / dt_;
  const double ticks = std::floor((std::sqrt(1 + 8 * sum / kick_) - 1) / 2);
  return unit(path) * (sum / (ticks + 1) + ticks * kick_ / 2);
}

// In each tick, the position is rounded to a fraction and the velocity to floats.
double Brakes::driftAt(double speed) const {
  if (!areLimited()) return 0;
  return std::min((speed / kick_ + 1) * (rounding_ + 2.5e-7 * lengthOfPath(speed)), diagonal_);
}

Vec3 gapBetweenPaths(Vec3 own, Vec3 offset, Vec3 other) {
  const bool is_first = std::tuple(offset.x, offset.y, offset.z) > std::tuple(0.0, 0.0, 0.0);
  return is_first ? gapFromFirst(own, offset, other) : -gapFromFirst(other, -offset, own);
}

double leastGapOf(const Settings& settings) {
  const double distance = settings.safety.min_distance.value_or(0);
  return std::max(distance - length(settings.space().quantum()), distance / 2);
}

}  // namespace flockd
