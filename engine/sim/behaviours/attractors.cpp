// pull = sum(strength * (1 - d / radius) * o / d), over the attractors whose radius an agent is in.
// a += weights.attractor * |pull| * steer(pull)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/behaviours/attractors.cpp"
#include <hwy/foreach_target.h>

#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion/motion.h"
#include "engine/sim/neighbours/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

template <int D>
struct PullSummer {
  HWY_INLINE PullSummer(const Block& of_block, const Frame<D>& of_frame,
                        const std::vector<Attractor>& all_attractors)
      : block(of_block), frame(of_frame), attractors(all_attractors), pull(zero<D>()) {}

  HWY_INLINE void see(const Pair<D>& pair) {
    const Attractor& attractor = attractors[frame.observed.agents().id[pair.other]];
    const Floats excess =
        inverseRoot(pair.distance2) - all(frame.unit_length / static_cast<float>(attractor.radius));
    pull = pull + pair.offset *
                      onlyIf(excess > all(0), excess * all(static_cast<float>(attractor.strength)));
  }
  HWY_INLINE void finish() {
    frame.write(block, pull, block.batch.wish);
    block.write(length(pull) * block.param(&LaneParams::attractor_weight),
                &block.batch.urge[block.at]);
  }

  const Block& block;
  const Frame<D>& frame;
  const std::vector<Attractor>& attractors;
  Vector<D> pull;
};

template <int D>
bool sumPulls(Batch& batch) {
  const PointGrid& points = batch.state.attractors;
  // The margin covers the error of inverseRoot.
  return visitNeighbours<D, PullSummer<D>>(batch, points.grid, 1.001 * points.radius,
                                           batch.state.settings.scenery.attractors);
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void flockd::feelAttractors(Batch& batch) {
  if (batch.state.attractors.grid.size() == 0) return;
  batch.clear(batch.urge);
  if (FLOCKD_KERNEL(batch.state, sumPulls)(batch)) steer(batch, &LaneParams::max_force);
}
#endif
