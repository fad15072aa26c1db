// How the neighbour loop shows the world to its visitors.
#if defined(FLOCKD_FRAME_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKD_FRAME_INL_H
#undef FLOCKD_FRAME_INL_H
#else
#define FLOCKD_FRAME_INL_H
#endif

#include "engine/sim/lanes/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

// One candidate, as each observer of a block sees it. An observer is infinitely far from itself.
template <int D>
struct Pair {
  Vector<D> offset;
  Floats distance2;
  uint32_t other;  // an index into the observed grid
};

// The loop works in its own frame: the axes in the order of the row layout, and lengths in
// fractions of the first of them. This converts.
template <int D>
struct Frame {
  HWY_INLINE Frame(const Batch& batch, const AgentGrid& observed_grid)
      : observed(observed_grid), axes(observed.rowIndex().layout.axes()) {
    const Vec3 quantum = batch.state.space.quantum();
    unit_length = static_cast<float>(quantum[axes[0]]);
    per_length = static_cast<float>(1 / quantum[axes[0]]);
    FLOCKD_FOR_AXES(0) {
      scale[axis] = static_cast<float>(quantum[axes[axis]] / quantum[axes[0]]);
      is_cube &= scale[axis] == 1;
      positions[axis] = observed.agents().position[axes[axis]].data();
      velocities[axis] = observed.agents().velocity[axes[axis]].data();
    }
  }

  HWY_INLINE Floats squared(Floats radius) const {
    const Floats fractions = radius * all(per_length);
    return fractions * fractions;
  }
  HWY_INLINE Vector<D> velocityOf(uint32_t other) const {
    FLOCKD_EACH_AXIS(all(velocities[axis][other]));
  }
  HWY_INLINE Vector<D> read(const auto& columns, size_t i) const {
    FLOCKD_EACH_AXIS(load(columns[axes[axis]].data() + i));
  }
  HWY_INLINE void write(const Block& block, const Vector<D>& value, Batch::Vectors& columns) const {
    FLOCKD_FOR_AXES(0) block.write(value[axis], &columns[axes[axis]][block.at]);
  }

  const AgentGrid& observed;
  std::array<int, 3> axes;
  float unit_length, per_length;
  bool is_cube = true;  // then no axis needs its scale
  std::array<float, D> scale{};
  std::array<const uint32_t*, D> positions{};
  std::array<const float*, D> velocities{};
};

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
