#include "engine/sim/neighbours/row_index.h"

#include <algorithm>

namespace flockd {

RowLayout::RowLayout(const Space& space, double height)
    : first_bits_(space.dimensions() == 2 ? 24 : 16) {
  std::ranges::stable_sort(axes_, std::greater(), [&](int axis) { return space.size()[axis]; });
  for (int side = 0; side + 1 < space.dimensions(); ++side) {
    const int64_t fitting = (int64_t{1} << 32) / (space.reach(axes_[side + 1], height) + 1LL);
    rows_[side] = static_cast<uint32_t>(std::min<int64_t>(fitting, (1 << first_bits_) - 1));
    heights_[side] = 0x1p32 / rows_[side];
  }
}

size_t RowIndex::rowOfAgent(size_t index) const {
  return std::ranges::upper_bound(starts, index) - starts.begin() - 1;
}

}  // namespace flockd
