// Couzin et al. 2002. With anyone in the zone of repulsion, seen or not, head for sum(-o / d).
// Otherwise head for sum(unit(v_j)) over the zone of orientation + sum(o / d) over that of
// attraction.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/laws/couzin.cpp"
#include <hwy/foreach_target.h>

#include "engine/sim/laws/perceive-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

// It is the same for every lane, and so is worked out once. Finite even for one that is still.
template <int D>
HWY_INLINE float perSpeed(const Frame<D>& frame, uint32_t other) {
  float speed2 = std::numeric_limits<float>::min();
  FLOCKD_FOR_AXES(0) speed2 += frame.velocities[axis][other] * frame.velocities[axis][other];
  return 1 / std::sqrt(speed2);
}

struct CouzinTerms : UsualTerms {
  static constexpr bool kCounts = true, kFeelsAllRound = true;

  template <int D>
  static HWY_INLINE void add(Sums<D>& sums, const Pair<D>& pair, const Zones& zones,
                             const Frame<D>& frame) {
    const Floats closeness = preciseInverseRoot(pair.distance2);
    const Mask attracts =
        hn::And(hn::AndNot(zones.alignment, zones.cohesion), pair.distance2 > all(0));
    sums.away = addScaled(sums.away, pair.offset, onlyIf(zones.separation, hn::Neg(closeness)));
    sums.heading = addScaled(sums.heading, frame.velocityOf(pair.other),
                             onlyIf(zones.alignment, all(perSpeed(frame, pair.other))));
    sums.centre = addScaled(sums.centre, pair.offset, onlyIf(attracts, closeness));
    sums.centre_count += onlyIf(zones.separation, all(1));  // here, those who are too near
  }
};

template <int D>
void perceiveCouzin(Batch& batch) {
  perceive<D, CouzinTerms>(batch);
}

template <int D>
void decideCouzin(Batch& batch) {
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    const Mask crowded = load(&batch.centre_count[at]) > all(0);
    headFor(block, choose(crowded, load<D>(batch.away, at),
                          load<D>(batch.heading, at) + load<D>(batch.centre, at)));
  }
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
flockd::LawPasses flockd::couzinLaw(const WorldState& state) {
  return {FLOCKD_KERNEL(state, perceiveCouzin), FLOCKD_KERNEL(state, decideCouzin)};
}
#endif
