#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "common/shape.h"
#include "common/space.h"

namespace flockd {

// Equal cells that fill the world.
class Raster {
 public:
  using Cell = std::array<int, 3>;

  Raster(const Space& space, Cell counts);

  // Cells that are nearly square, and at most this many.
  static Raster ofAbout(const Space& space, double cells);

  FLOCKD_HOST_DEVICE const Space& space() const { return space_; }
  const Cell& counts() const { return counts_; }
  size_t size() const { return static_cast<size_t>(counts_[0]) * counts_[1] * counts_[2]; }
  FLOCKD_HOST_DEVICE Vec3 cellSize() const { return cell_size_; }

  FLOCKD_HOST_DEVICE uint32_t index(const Cell& cell) const {
    return (cell[2] * counts_[1] + cell[1]) * counts_[0] + cell[0];
  }
  Cell cell(uint32_t index) const;
  Vec3 middle(const Cell& cell) const {
    return {(cell[0] + 0.5) * cell_size_.x, (cell[1] + 0.5) * cell_size_.y,
            (cell[2] + 0.5) * cell_size_.z};
  }

  FLOCKD_HOST_DEVICE uint32_t indexAt(const Place& place) const {
    const auto along = [&](int axis) {
      return static_cast<int>(uint64_t{place[axis]} * counts_[axis] >> bits_);
    };
    return index({along(0), along(1), along(2)});
  }

  // Of a point outside, the nearest cell.
  FLOCKD_HOST_DEVICE Cell cellAt(Vec3 point) const {
    const auto along = [&](int axis) {
      return static_cast<int>(
          std::clamp(point[axis] * per_length_[axis], 0.0, counts_[axis] - 1.0));
    };
    return {along(0), along(1), along(2)};
  }

  // The first and last cell of a box. On a torus they may lie up to one world outside.
  std::array<Cell, 2> span(const Box& box) const;

  // Calls visit(index, cell) for each cell of a span. A cell outside a torus has its copy's index.
  void forEachIn(const std::array<Cell, 2>& span, auto visit) const {
    const auto wrap = [&](int at, int axis) {
      return at < 0 ? at + counts_[axis] : at >= counts_[axis] ? at - counts_[axis] : at;
    };
    for (int z = span[0][2]; z <= span[1][2]; ++z) {
      for (int y = span[0][1]; y <= span[1][1]; ++y) {
        for (int x = span[0][0]; x <= span[1][0]; ++x) {
          visit(index({wrap(x, 0), wrap(y, 1), wrap(z, 2)}), Cell{x, y, z});
        }
      }
    }
  }

  // From the world to the copy of it that a cell lies in.
  Vec3 shiftOf(const Cell& cell) const {
    const auto along = [&](int axis) {
      return cell[axis] < 0 ? -1 : cell[axis] >= counts_[axis] ? 1 : 0;
    };
    return {along(0) * space_.size().x, along(1) * space_.size().y, along(2) * space_.size().z};
  }

  bool operator==(const Raster&) const = default;

 private:
  Space space_;
  Cell counts_, lowest_{}, highest_{};
  Vec3 cell_size_, per_length_;
  int bits_;
};

[[gnu::always_inline]] inline std::array<Raster::Cell, 2> Raster::span(const Box& box) const {
  const auto at = [&](Vec3 point) {
    const auto along = [&](int axis) {
      const double cells =
          std::clamp<double>(point[axis] * per_length_[axis], lowest_[axis], highest_[axis]);
      return static_cast<int>(cells - lowest_[axis]) + lowest_[axis];
    };
    return Cell{along(0), along(1), along(2)};
  };
  return {at(box.min), at(box.max)};
}

}  // namespace flockd
