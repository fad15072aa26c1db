#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/motion/move.cpp"
#include <hwy/foreach_target.h>

#include "engine/sim/lanes/lanes-inl.h"
#include "engine/sim/motion/motion.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

HWY_INLINE void moveAlong(int axis, Batch& batch, Agents& back) {
  const Boundary boundary = batch.world.boundary_mode;
  Batch::Values<uint32_t> shift;
  for (size_t at = batch.first; at < batch.first + batch.size; at += 16) {
    __builtin_prefetch(&back.position[axis][at], 1);
    __builtin_prefetch(&back.velocity[axis][at], 1);
  }
  toFractions(batch.next[axis].data(), batch.size,
              batch.world.dt / batch.world.space.quantum()[axis],
              boundary == Boundary::kClamp ? 0x1p31 : 0x1p50, shift.data());
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    Words position = load(&batch.agents.position[axis][block.index()]) + load(&shift[at]);
    Real velocity = load(&batch.next[axis][at]);
    if (boundary != Boundary::kWrapping) {
      // The upper half of the range is the world's mirror image.
      const auto outside = position > allWords(Space::kFarWall);
      const bool clamps = boundary == Boundary::kClamp;
      position = clamps ? stoppedAtWall(position, velocity)
                        : hn::IfThenElse(outside, hn::Not(position), position);
      velocity = hn::IfThenElse(hn::RebindMask(kFloats, outside),
                                clamps ? all(0) : hn::Neg(velocity), velocity);
    }
    block.write(position, &back.position[axis][block.index()]);
    // Adding 0 turns -0 into 0, so that equal states have equal bits.
    block.write(velocity + all(0), &back.velocity[axis][block.index()]);
  }
}

template <int D>
void moveLanes(Batch& batch) {
  Agents& back = *batch.back;
  for (int axis = 0; axis < D; ++axis) moveAlong(axis, batch, back);
  if (batch.agents.energy.empty()) return;
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    const Real spent =
        length(load<D>(batch.next, at)) * block.param(&SpeciesNumbers::tick_energy_use);
    block.write(hn::Max(load(&batch.agents.energy[block.index()]) - spent, all(0)),
                &back.energy[block.index()]);
  }
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flockd {

void move(Batch& batch) { FLOCKD_KERNEL(batch.state, moveLanes)(batch); }

}  // namespace flockd
#endif
