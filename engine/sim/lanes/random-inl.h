// Random numbers in lanes.
#if defined(FLOCKD_RANDOM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKD_RANDOM_INL_H
#undef FLOCKD_RANDOM_INL_H
#else
#define FLOCKD_RANDOM_INL_H
#endif

#include "engine/sim/execution/random_streams.h"
#include "engine/sim/lanes/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

// The constants are Chris Wellons' lowbias32.
HWY_INLINE Words scramble(Words bits) {
  bits = hn::Xor(bits, hn::ShiftRight<16>(bits)) * allWords(0x7feb352d);
  bits = hn::Xor(bits, hn::ShiftRight<15>(bits)) * allWords(0x846ca68b);
  return hn::Xor(bits, hn::ShiftRight<16>(bits));
}

// For each of these agents, the sum of so many draws from [-1/2, 1/2].
HWY_INLINE Real draw(const RandomKeys& random, const uint32_t* ids, int draws) {
  const Words agent = scramble(hn::Xor(load(ids), allWords(random.keys.back())));
  Real sum = all(0);
  for (int i = 0; i < draws; ++i) sum += asReal(scramble(agent + allWords(random.keys[i])));
  return sum * 0x1p-32F;
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
