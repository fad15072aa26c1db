// a += weights.party * min(|m| / separation_radius - 1/2, 1) * steer(m), where that is positive,
// and m is the mean offset to the companions within perception_radius.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/behaviours/party.cpp"
#include <hwy/foreach_target.h>

#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/motion/motion.h"
#include "engine/sim/neighbours/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

template <int D>
struct CompanionSummer {
  HWY_INLINE CompanionSummer(const Block& of_block, const Frame<D>& of_frame,
                             const Column<uint32_t>& all_parties)
      : block(of_block),
        frame(of_frame),
        parties(all_parties.data()),
        own(load(parties + block.index())),
        radius2(onlyIf(hn::RebindMask(kFloats, own != allWords(0)),
                       frame.squared(block.param(&LaneParams::perception_radius)))),
        count(all(0)),
        sum(zero<D>()) {}

  HWY_INLINE void see(const Pair<D>& pair) {
    const Mask companion = hn::And(hn::RebindMask(kFloats, own == allWords(parties[pair.other])),
                                   pair.distance2 < radius2);
    sum = addIf(companion, sum, pair.offset);
    count = hn::IfThenElse(companion, count + all(1), count);
  }
  HWY_INLINE void finish() {
    const Floats radii = length(sum) * all(frame.unit_length) /
                         (count * block.param(&LaneParams::separation_radius));
    const Floats urge = hn::Min(radii - all(0.5F), all(1)) * block.param(&LaneParams::party_weight);
    frame.write(block, sum, block.batch.wish);
    block.write(onlyIf(radii > all(0.5F), urge), &block.batch.urge[block.at]);
  }

  const Block& block;
  const Frame<D>& frame;
  const uint32_t* parties;
  Words own;
  Floats radius2, count;
  Vector<D> sum;
};

template <int D>
void sumCompanions(Batch& batch) {
  visitNeighbours<D, CompanionSummer<D>>(
      batch, batch.grid, batch.params.lanes.perception_radius.largest, batch.agents.party);
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void flockd::stayWithParty(Batch& batch) {
  if (!batch.params.has_parties) return;
  batch.clear(batch.urge);
  FLOCKD_KERNEL(batch.state, sumCompanions)(batch);
  steer(batch, &LaneParams::max_force);
}
#endif
