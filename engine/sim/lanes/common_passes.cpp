// Compiles the formulas that serve under any law, for every instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/lanes/common_passes.cpp"
#include <hwy/foreach_target.h>

#include "engine/sim/lanes/driver-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

#include "engine/sim/behaviours/behaviours.h"
#include "engine/sim/behaviours/own_goal.h"
#include "engine/sim/behaviours/route.h"
#include "engine/sim/motion/force.h"
#include "engine/sim/motion/limits.h"
#include "engine/sim/motion/noise.h"

template <int D>
CommonPasses compiledCommonPasses() {
  return {.behaviours = passesOf<D>(Behaviours<D, Route, OwnGoal>()),
          .limits = passesOf<D>(Limits<D>()),
          .noise = passOf<D, Noise<D>>(),
          .force = passOf<D, Force<D>>(),
          .arrive = passOf<D, Arrive>()};
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
flockd::CommonPasses flockd::commonPasses(Simd simd, int dimensions) {
  return dimensions == 2 ? FLOCKD_TARGET(simd, compiledCommonPasses<2>)()
                         : FLOCKD_TARGET(simd, compiledCommonPasses<3>)();
}
#endif
