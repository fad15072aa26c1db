// Compiles every law for every instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/lanes/law_passes.cpp"
#include <hwy/foreach_target.h>

#include "engine/sim/actions/actions.h"
#include "engine/sim/lanes/driver-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

#include "engine/sim/laws/laws.h"
#include "engine/sim/laws/pedestrian.h"

template <int D, class OneLaw>
void decideUnlessOverruled(Batch& batch) {
  constexpr auto kDecide = passOf<D, OneLaw>().run;
  overrulesLaw(batch) ? keepVelocities(batch) : kDecide(batch);
}

template <int D, class OneLaw>
LawPasses passesOfLaw() {
  LawPasses passes{};
  if constexpr (D == 2 || !OneLaw::kFacts.is_2d_only) {
    passes.decide = passOf<D, OneLaw>(kHasSums<OneLaw> ? "neighbors" : "");
    // The others do more than set the next velocity.
    if constexpr (!kRunsRule<OneLaw> && !OneLaw::kFacts.has_body)
      passes.decide.run = decideUnlessOverruled<D, OneLaw>;
    if constexpr (requires { typename OneLaw::AfterBehaviours; })
      passes.after_behaviours = passesOf<D>(typename OneLaw::AfterBehaviours(), "separation");
  }
  return passes;
}

template <int D, class... EachLaw>
LawPasses passesAt(size_t index, List<EachLaw...> /*laws*/) {
  return std::array{passesOfLaw<D, EachLaw>...}[index]();
}

LawPasses compiledLaw(Law law, int dimensions) {
  const auto index = static_cast<size_t>(law);
  return dimensions == 2 ? passesAt<2>(index, Laws<2, Pedestrian>())
                         : passesAt<3>(index, Laws<3, Pedestrian>());
}

template <class... EachLaw>
constexpr auto factsOfAll(List<EachLaw...> /*laws*/) {
  return std::array{EachLaw::kFacts...};
}

constexpr auto kLawFacts = factsOfAll(Laws<2, Pedestrian>());

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flockd {

std::span<const LawFacts> lawFacts() { return HWY_STATIC_DISPATCH(kLawFacts); }

LawPasses lawPasses(Law law, Simd simd, int dimensions) {
  return FLOCKD_TARGET(simd, compiledLaw)(law, dimensions);
}

}  // namespace flockd
#endif
