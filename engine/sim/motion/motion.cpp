#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/motion/motion.cpp"
#include "engine/sim/motion/motion.h"

#include <hwy/foreach_target.h>

#include "engine/sim/lanes/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

template <int D>
void steerLanes(Batch& batch, PerSpecies<float> LaneParams::*force) {
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Floats urge = load(&batch.urge[at]);
    if (none(urge != all(0))) continue;
    const Block block = blockAt(batch, at);
    const Vector<D> wish = load<D>(batch.wish, at);
    const Vector<D> change = batch.params.accelerates()
                                 ? steering(block, wish, block.param(force))
                                 : withLength(wish, block.param(&LaneParams::max_speed));
    const Vector<D> next = load<D>(batch.next, at);
    store(choose(urge != all(0), next + change * urge, next), batch.next, at);
  }
}

template <int D>
void findHeadingsInLanes(Batch& batch, Batch::Vectors& headings) {
  for (size_t at = 0; at < batch.size; at += kLanes)
    store(unit(blockAt(batch, at).velocity<D>()), headings, at);
}

template <int D>
void pushLanesFromWalls(Batch& batch) {
  const Settings& settings = batch.state.settings;
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    const Floats force =
        block.param(&LaneParams::wall_force) * all(static_cast<float>(settings.boundary_weight));
    Vector<D> next = load<D>(batch.next, at);
    for (int axis = 0; axis < D; ++axis) {
      const Floats margins =
          all(static_cast<float>(batch.state.space.quantum()[axis] / settings.boundary_margin));
      const Ints near = hn::BitCast(kInts, load(&batch.agents.position[axis][block.index()]));
      const Ints far = hn::BitCast(kInts, allWords(Space::kFarWall) - hn::BitCast(kWords, near));
      next[axis] += force * (hn::Max(all(1) - hn::ConvertTo(kFloats, near) * margins, all(0)) -
                             hn::Max(all(1) - hn::ConvertTo(kFloats, far) * margins, all(0)));
    }
    store(next, batch.next, at);
  }
}

template <int D>
HWY_INLINE Vector<D> limitTurn(const Block& block, const Vector<D>& next) {
  const Vector<D> heading = unit(block.velocity<D>());
  const Floats speed = length(next), ahead = dot(next, heading);
  const Vector<D> side = next - heading * ahead;
  Vector<D> left = zero<D>();
  left[0] = hn::IfThenElse(hn::Abs(heading[0]) + hn::Abs(heading[1]) > all(0), hn::Neg(heading[1]),
                           all(1));
  left[1] = heading[0];
  // What is left sideways of an exact reversal is rounding.
  const Mask reverses = dot(side, side) <= speed * speed * all(1e-12F);
  const Floats cosine = block.param(&LaneParams::turn_cos),
               sine = block.param(&LaneParams::turn_sin);
  const Vector<D> turned = (heading * cosine + unit(choose(reverses, left, side)) * sine) * speed;
  // The sine of the angle by which the turn passes the limit: precise for small limits too.
  const Mask too_far =
      hn::Or(length(side) * cosine > ahead * sine, hn::And(reverses, ahead < all(0)));
  const Mask is_bound = hn::And(cosine > all(-1), dot(heading, heading) > all(0));
  return choose(hn::And(too_far, is_bound), turned, next);
}

template <int D>
void limitLanes(Batch& batch) {
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    Vector<D> next = load<D>(batch.next, at);
    if (batch.params.limits_turns) next = limitTurn(block, next);
    const Floats speed = length(next);
    const Floats allowed = hn::Min(hn::Max(speed, block.tired(&LaneParams::min_speed)),
                                   block.tired(&LaneParams::max_speed));
    // Whatever overflowed on the way here stops the agent, so that no state holds a NaN.
    const Mask is_usable = hn::And(speed > all(0), speed < all(INFINITY));
    store(onlyIf(is_usable, next * (allowed / speed)), batch.next, at);
  }
}

HWY_INLINE void moveAlong(int axis, Batch& batch, Agents& back) {
  const Settings& settings = batch.state.settings;
  const Boundary boundary = settings.boundary_mode;
  Batch::Values<uint32_t> shift;
  toFractions(batch.next[axis].data(), batch.size, settings.dt / batch.state.space.quantum()[axis],
              boundary == Boundary::kClamp ? 0x1p31 : 0x1p50, shift.data());
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    Words position = load(&batch.agents.position[axis][block.index()]) + load(&shift[at]);
    Floats velocity = load(&batch.next[axis][at]);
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
void moveLanes(Batch& batch, Agents& back) {
  for (int axis = 0; axis < D; ++axis) moveAlong(axis, batch, back);
  if (batch.agents.energy.empty()) return;
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    const Floats spent = length(load<D>(batch.next, at)) * block.param(&LaneParams::energy_use);
    block.write(hn::Max(load(&batch.agents.energy[block.index()]) - spent, all(0)),
                &back.energy[block.index()]);
  }
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flockd {

void steer(Batch& batch, PerSpecies<float> LaneParams::*force) {
  FLOCKD_KERNEL(batch.state, steerLanes)(batch, force);
}

void findHeadings(Batch& batch, Batch::Vectors& headings) {
  FLOCKD_KERNEL(batch.state, findHeadingsInLanes)(batch, headings);
}

void pushFromSoftWalls(Batch& batch) {
  const Settings& settings = batch.state.settings;
  if (settings.boundary_mode != Boundary::kSoft || settings.boundary_margin == 0) return;
  FLOCKD_KERNEL(batch.state, pushLanesFromWalls)(batch);
}

void limitMotion(Batch& batch) { FLOCKD_KERNEL(batch.state, limitLanes)(batch); }

void move(Batch& batch, Agents& back) { FLOCKD_KERNEL(batch.state, moveLanes)(batch, back); }

}  // namespace flockd
#endif
