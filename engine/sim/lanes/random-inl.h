// Random numbers in lanes. Keys are drawn once a tick, and each agent scrambles them with its id,
// which costs a tenth of drawing from a stream of its own.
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

class LaneRng {
 public:
  static constexpr int kBellDraws = 12;  // their sum has the deviation 1

  // LaneRng of another `stream` are independent.
  HWY_INLINE LaneRng(const WorldState& state, Purpose purpose, uint32_t stream = 0) {
    Random random = randomFor(state.settings.seed, purpose, state.progress.tick, stream);
    for (uint32_t& key : keys_) key = random.bits();
  }

  // For each of these agents, the sum of so many draws from [-1/2, 1/2].
  HWY_INLINE Floats draw(const uint32_t* ids, int draws = 1) const {
    const Words agent = scramble(hn::Xor(load(ids), allWords(keys_.back())));
    Floats sum = all(0);
    for (int i = 0; i < draws; ++i)
      sum += hn::ConvertTo(kFloats, hn::BitCast(kInts, scramble(agent + allWords(keys_[i]))));
    return sum * all(0x1p-32F);
  }

 private:
  // The constants are Chris Wellons' lowbias32.
  static HWY_INLINE Words scramble(Words bits) {
    bits = hn::Xor(bits, hn::ShiftRight<16>(bits)) * allWords(0x7feb352d);
    bits = hn::Xor(bits, hn::ShiftRight<15>(bits)) * allWords(0x846ca68b);
    return hn::Xor(bits, hn::ShiftRight<16>(bits));
  }

  std::array<uint32_t, kBellDraws + 1> keys_{};
};

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
