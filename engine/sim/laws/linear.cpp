// a = limit(ws * sum(-o / d) + wa * (mean(v_j) - v) + wc * mean(o), max_force)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/laws/linear.cpp"
#include <hwy/foreach_target.h>

#include "engine/sim/laws/perceive-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

struct LinearTerms : UsualTerms {
  static constexpr bool kCounts = true;

  template <int D>
  static HWY_INLINE void add(Sums<D>& sums, const Pair<D>& pair, const Zones& zones,
                             const Frame<D>& frame) {
    sums.away = addScaled(sums.away, pair.offset,
                          onlyIf(zones.separation, hn::Neg(inverseRoot(pair.distance2))));
    sums.heading = addIf(zones.alignment, sums.heading, frame.velocityOf(pair.other));
    sums.centre = addIf(zones.cohesion, sums.centre, pair.offset);
    sums.heading_count =
        hn::IfThenElse(zones.alignment, sums.heading_count + all(1), sums.heading_count);
    sums.centre_count =
        hn::IfThenElse(zones.cohesion, sums.centre_count + all(1), sums.centre_count);
  }
};

template <int D>
void perceiveLinear(Batch& batch) {
  perceive<D, LinearTerms>(batch);
}

template <int D>
void decideLinear(Batch& batch) {
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    const Floats aligned = load(&batch.heading_count[at]), near = load(&batch.centre_count[at]);
    const Floats unit_length = all(Frame<D>(batch, batch.grid).unit_length);
    const Vector<D> velocity = block.velocity<D>();
    const Vector<D> alignment =
        onlyIf(aligned > all(0), load<D>(batch.heading, at) * (all(1) / aligned) - velocity);
    const Vector<D> cohesion =
        onlyIf(near > all(0), load<D>(batch.centre, at) * (unit_length / near));
    const Vector<D> pull = load<D>(batch.away, at) * block.param(&LaneParams::separation_weight) +
                           alignment * block.param(&LaneParams::alignment_weight) +
                           cohesion * block.tired(&LaneParams::cohesion_weight);
    const Floats dt = all(static_cast<float>(batch.state.settings.dt));
    store(velocity + limit(pull * dt, block.param(&LaneParams::max_force)), batch.next, at);
  }
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
flockd::LawPasses flockd::linearLaw(const WorldState& state) {
  return {FLOCKD_KERNEL(state, perceiveLinear), FLOCKD_KERNEL(state, decideLinear)};
}
#endif
