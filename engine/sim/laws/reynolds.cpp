// steer(u) = limit(max_speed * unit(u) - v, max_force)
// a = ws * steer(sum(-o / d^2)) + wa * steer(sum(v_j)) + wc * steer(sum(o))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/laws/reynolds.cpp"
#include <hwy/foreach_target.h>

#include "engine/sim/laws/perceive-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

struct ReynoldsTerms : UsualTerms {
  template <int D>
  static HWY_INLINE void add(Sums<D>& sums, const Pair<D>& pair, const Zones& zones,
                             const Frame<D>& frame) {
    sums.away =
        addScaled(sums.away, pair.offset, onlyIf(zones.separation, all(-1) / pair.distance2));
    sums.heading = addIf(zones.alignment, sums.heading, frame.velocityOf(pair.other));
    sums.centre = addIf(zones.cohesion, sums.centre, pair.offset);
  }
};

template <int D>
void perceiveReynolds(Batch& batch) {
  perceive<D, ReynoldsTerms>(batch);
}

template <int D>
void decideReynolds(Batch& batch) {
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    const Floats force = block.param(&LaneParams::max_force);
    const Vector<D> change = steering(block, load<D>(batch.away, at), force) *
                                 block.param(&LaneParams::separation_weight) +
                             steering(block, load<D>(batch.heading, at), force) *
                                 block.param(&LaneParams::alignment_weight) +
                             steering(block, load<D>(batch.centre, at), force) *
                                 block.tired(&LaneParams::cohesion_weight);
    store(block.velocity<D>() + change, batch.next, at);
  }
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
flockd::LawPasses flockd::reynoldsLaw(const WorldState& state) {
  return {FLOCKD_KERNEL(state, perceiveReynolds), FLOCKD_KERNEL(state, decideReynolds)};
}
#endif
