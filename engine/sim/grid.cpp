#include "engine/sim/grid.h"

#include <algorithm>

namespace flockd {
namespace {

// The rows of one side that an interval covers on the torus: two ascending ranges, the second of
// which may be empty.
std::array<Interval, 2> rowsCovering(const RowLayout& layout, int side, Interval fractions) {
  constexpr Interval kNone{0, -1};
  const int64_t rows = layout.rows(side);
  const int64_t first = layout.rowAlong(side, fractions.low);
  const int64_t last = layout.rowAlong(side, fractions.high);
  if (last - first + 1 >= rows) return {{{0, rows - 1}, kNone}};
  if (first < 0) return {{{0, last}, {first + rows, rows - 1}}};
  if (last >= rows) return {{{0, last - rows}, {first, rows - 1}}};
  return {{{first, last}, kNone}};
}

}  // namespace

RowLayout::RowLayout(const Space& space, double height) {
  std::ranges::stable_sort(axes_, std::greater(), [&](int axis) { return space.size()[axis]; });
  const int sides = space.dimensions() - 1;
  const int64_t most = sides == 1 ? 1 << 24 : 0xFFFF;  // a key has 32 bits
  for (int side = 0; side < sides; ++side) {
    const int64_t fitting = (int64_t{1} << 32) / (space.reach(axes_[side + 1], height) + 1LL);
    rows_[side] = static_cast<uint32_t>(std::min(fitting, most));
  }
}

std::array<Interval, 2> RowLayout::extent(uint32_t key) const {
  const auto covered = [](int64_t row, int64_t rows) {
    const auto start = [rows](int64_t of) { return ((of << 32) + rows - 1) / rows; };
    return rows == 1 ? Interval{0, UINT32_MAX} : Interval{start(row), start(row + 1) - 1};
  };
  return {covered(key % rows_[0], rows_[0]), covered(key / rows_[0], rows_[1])};
}

size_t Grid::rowOfAgent(size_t index) const {
  return std::ranges::upper_bound(starts, index) - starts.begin() - 1;
}

void Grid::findRows(const std::array<Interval, 2>& extent, std::vector<uint32_t>& rows) const {
  rows.clear();
  const auto firsts = rowsCovering(layout, 0, extent[0]);
  auto row = keys.begin();
  for (const Interval seconds : rowsCovering(layout, 1, extent[1])) {
    for (int64_t second = seconds.low; second <= seconds.high; ++second) {
      for (const Interval first : firsts) {
        if (first.high < first.low) continue;
        row = std::lower_bound(row, keys.end(), layout.key(first.low, second));
        for (; row != keys.end() && *row <= layout.key(first.high, second); ++row) {
          rows.push_back(static_cast<uint32_t>(row - keys.begin()));
        }
      }
    }
  }
}

}  // namespace flockd
