// Turns each next velocity by a random angle; in 3-D, about a random perpendicular. The angle is
// uniform within noise / 2, or under couzin bell-shaped with the deviation `noise`.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/motion/noise.cpp"
#include <hwy/foreach_target.h>

#include <numbers>

#include "engine/sim/lanes/random-inl.h"
#include "engine/sim/motion/motion.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

// (cos, sin) of so many turns, by a series at a quarter of the angle and two doublings.
HWY_INLINE Vector<2> onCircle(Floats turns) {
  const Floats whole = (turns + all(0x1.8p23F)) - all(0x1.8p23F);
  const Floats x = (turns - whole) * all(std::numbers::pi_v<float> / 2), x2 = x * x;
  Floats sine = x + x * x2 * (all(-1.F / 6) + x2 * (all(1.F / 120) + x2 * all(-1.F / 5040)));
  Floats cosine = hn::Sqrt(all(1) - sine * sine);
  for (int doubling = 0; doubling < 2; ++doubling) {
    const Floats doubled = all(2) * sine * cosine;
    cosine = all(1) - all(2) * sine * sine;
    sine = doubled;
  }
  return {{cosine, sine}};
}

// A unit perpendicular, `round` the unit vector n (Duff et al. 2017).
HWY_INLINE Vector<3> perpendicular(const Vector<3>& n, const Vector<2>& round) {
  const Floats sign = hn::IfThenElse(n[2] < all(0), all(-1), all(1));
  const Floats a = all(-1) / (sign + n[2]), b = n[0] * n[1] * a;
  const Vector<3> first{{all(1) + sign * n[0] * n[0] * a, sign * b, hn::Neg(sign * n[0])}};
  const Vector<3> second{{b, sign + n[1] * n[1] * a, hn::Neg(n[1])}};
  return first * round[0] + second * round[1];
}

template <int D>
void turnLanesByNoise(Batch& batch) {
  const LaneRng angles(batch.state, Purpose::kNoise), sides(batch.state, Purpose::kNoise, 1);
  const int draws = batch.params.law == Law::kCouzin ? LaneRng::kBellDraws : 1;
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    const uint32_t* ids = &batch.agents.id[block.index()];
    const Floats sum = angles.draw(ids, draws);
    const Vector<2> turn =
        onCircle(sum * block.param(&LaneParams::noise) * all(std::numbers::inv_pi_v<float> / 2));
    const Vector<D> next = load<D>(batch.next, at);
    Vector<D> side;
    if constexpr (D == 2) {
      side = {{hn::Neg(next[1]), next[0]}};
    } else {
      side = perpendicular(unit(next), onCircle(sides.draw(ids))) * length(next);
    }
    store(next * turn[0] + side * turn[1], batch.next, at);
  }
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void flockd::turnByNoise(Batch& batch) {
  if (batch.params.lanes.noise.used()) FLOCKD_KERNEL(batch.state, turnLanesByNoise)(batch);
}
#endif
