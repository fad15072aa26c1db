#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "common/space.h"

namespace flockd {

// The fractions from `low` to `high`, both included. They may pass the ends of the range.
struct Interval {
  int64_t low = 0, high = 0;

  Interval widened(uint32_t by) const { return {low - by, high + by}; }
};

// Cuts the world into rows that run along its longest side and are at least `height` across.
// Rows have no cells: agents are sorted along them, so a search can stop at any point.
class RowLayout {
 public:
  RowLayout() = default;
  RowLayout(const Space& space, double height);

  // The axis that rows run along, and then the two across them.
  const std::array<int, 3>& axes() const { return axes_; }

  uint32_t rows(int side) const { return rows_[side]; }
  int64_t rowAlong(int side, int64_t fraction) const { return fraction * rows_[side] >> 32; }
  uint32_t key(int64_t first, int64_t second) const {
    return static_cast<uint32_t>(second * rows_[0] + first);
  }
  uint32_t keyAt(uint32_t first, uint32_t second) const {
    return key(rowAlong(0, first), rowAlong(1, second));
  }

  // What a row covers on each of the two axes across it.
  std::array<Interval, 2> extent(uint32_t key) const;

  bool operator==(const RowLayout&) const = default;

 private:
  std::array<int, 3> axes_{0, 1, 2};
  std::array<uint32_t, 2> rows_{1, 1};
};

// Where each row starts in a sorted table of agents. It lists only rows that hold someone, so its
// memory follows the number of agents and not the size of the world.
struct Grid {
  RowLayout layout;
  std::vector<uint32_t> keys;       // ascending
  std::vector<uint32_t> starts{0};  // one more than keys

  size_t rowOfAgent(size_t index) const;

  // The rows that overlap this extent, each once, ascending.
  void findRows(const std::array<Interval, 2>& extent, std::vector<uint32_t>& rows) const;
};

}  // namespace flockd
