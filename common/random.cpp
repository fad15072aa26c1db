#include "common/random.h"

#include <Random123/philox.h>

#include <cmath>
#include <numbers>

#include "common/exact_math.h"

namespace flockd {

Random::Random(uint64_t seed, uint16_t purpose, uint64_t tick, uint32_t id)
    : seed_(seed),
      counter_{0, id, static_cast<uint32_t>(tick),
               static_cast<uint32_t>(tick >> 32 << 16) | purpose} {}

void Random::refill() {
  const auto block =
      r123::Philox4x32_R<7>()({{counter_[0]++, counter_[1], counter_[2], counter_[3]}},
                              {{static_cast<uint32_t>(seed_), static_cast<uint32_t>(seed_ >> 32)}});
  block_ = {block[0], block[1], block[2], block[3]};
  used_ = 0;
}

double Random::normal() {
  const double radius = std::sqrt(-2 * exact::log(uniform()));
  return radius * exact::cos(2 * std::numbers::pi * uniform());
}

}  // namespace flockd
