#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/sim/settings.h"

namespace flockd {

struct WorldState;

// The cells that agents have covered, with a bit for each. It ends after the last word in use.
using CoveredCells = std::vector<uint64_t>;

inline bool isCovered(const CoveredCells& covered, size_t cell) {
  return cell / 64 < covered.size() && (covered[cell / 64] >> cell % 64 & 1) != 0;
}

// Square cells over x and y. Each has a value, which the first agent to enter it collects.
// The value is 1, or with peaks the sum of exp(-d^2 / (2 spread^2)) over them.
class CoverField {
 public:
  static constexpr size_t kMostCells = 1 << 20;
  using Cell = std::array<int, 2>;

  static double cellsOf(const Settings& settings);

  // The seed places the peaks. Without a `field` in the settings it has no cells.
  CoverField(const Settings& settings, uint64_t seed);

  bool exists() const { return sides_[0] > 0; }
  Cell sides() const { return sides_; }
  double cellSize() const { return cell_size_; }

  Cell cellAt(Vec3 point) const;
  size_t indexOf(Cell cell) const { return cell[0] + size_t(sides_[0]) * cell[1]; }
  float valueOf(Cell cell) const;

  // 0 for a cell that is covered, or beyond a wall.
  float valueLeftIn(Cell cell, const CoveredCells& covered) const;

  // Of the value of all cells.
  double shareIn(const CoveredCells& covered) const;

 private:
  Cell sides_{};
  double cell_size_ = 0;
  size_t peaks_ = 0;
  bool wraps_ = false;
  std::array<std::vector<float>, 2> factors_;  // on each axis: of each cell, for each peak
};

// At the end of a tick. Where several agents enter a cell, the first in sorted order collects it.
void coverCells(WorldState& state);

}  // namespace flockd
