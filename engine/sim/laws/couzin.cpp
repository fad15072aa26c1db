// Couzin et al. 2002. With anyone in the zone of repulsion, seen or not, head for sum(-o / d).
// Otherwise head for sum(unit(v_j)) over the zone of orientation + sum(o / d) over that of
// attraction.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/laws/couzin.cpp"
#include <hwy/foreach_target.h>

#include "engine/sim/laws/perceive-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

struct CouzinTerms : UsualTerms {
  static constexpr bool kCounts = true, kFeelsAllRound = true;

  template <int D>
  static HWY_INLINE void add(Sums<D>& sums, const Pair<D>& pair, const Zones& zones,
                             const Frame<D>& frame) {
    const Floats closeness = all(1) / hn::Sqrt(pair.distance2);
    const Mask attracts =
        hn::And(hn::AndNot(zones.alignment, zones.cohesion), pair.distance2 > all(0));
    sums.away = sums.away - pair.offset * onlyIf(zones.separation, closeness);
    sums.heading = addIf(zones.alignment, sums.heading, unit(frame.velocityOf(pair.other)));
    sums.centre = sums.centre + pair.offset * onlyIf(attracts, closeness);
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
flockd::LawPasses flockd::couzinLaw(const Scene& scene) {
  return {FLOCKD_KERNEL(scene, perceiveCouzin), FLOCKD_KERNEL(scene, decideCouzin)};
}
#endif
