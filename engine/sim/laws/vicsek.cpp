// Vicsek et al. 1995: the heading of the summed velocities within perception_radius, one's own too.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/laws/vicsek.cpp"
#include <hwy/foreach_target.h>

#include "engine/sim/laws/perceive-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

struct VicsekTerms : UsualTerms {
  static constexpr PerSpecies<float> LaneParams::*kAlignmentRadius = &LaneParams::perception_radius;

  template <int D>
  static HWY_INLINE void add(Sums<D>& sums, const Pair<D>& pair, const Zones& zones,
                             const Frame<D>& frame) {
    sums.heading = addIf(zones.alignment, sums.heading, frame.velocityOf(pair.other));
  }
};

template <int D>
void perceiveVicsek(Batch& batch) {
  perceive<D, VicsekTerms>(batch);
}

template <int D>
void decideVicsek(Batch& batch) {
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    headFor(block, load<D>(batch.heading, at) + block.velocity<D>());
  }
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
flockd::LawPasses flockd::vicsekLaw(const WorldState& state) {
  return {FLOCKD_KERNEL(state, perceiveVicsek), FLOCKD_KERNEL(state, decideVicsek)};
}
#endif
