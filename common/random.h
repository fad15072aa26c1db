#pragma once

#include <array>
#include <cstdint>

namespace flockd {

// A counter-based random stream (Philox): its numbers depend only on the four keys, so no
// thread, order of work or standard library shows in them.
class Random {
 public:
  Random(uint64_t seed, uint16_t purpose, uint64_t tick, uint32_t id);

  uint32_t bits() {
    if (used_ == block_.size()) refill();
    return block_[used_++];
  }

  // In (0, 1).
  double uniform() { return (bits() + 0.5) * 0x1p-32; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  // In [0, bound).
  uint32_t below(uint32_t bound) { return static_cast<uint32_t>(uint64_t{bits()} * bound >> 32); }

  // Mean 0, deviation 1.
  double normal();

 private:
  void refill();

  uint64_t seed_;
  std::array<uint32_t, 4> counter_, block_{};
  unsigned used_ = 4;
};

}  // namespace flockd
