#pragma once

#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "engine/sim/terrain/lattice.h"

namespace flockd {

// Which way to go, and about how far it is.
struct Bearing {
  Vec3 direction;  // of any length
  double distance = 0;
};

// The length of the shortest path from every cell to the nearest of some shapes, by fast marching.
class PathField {
 public:
  PathField(std::shared_ptr<const Lattice> lattice, const std::vector<Shape>& targets);

  // Nothing if there is no path. No direction if a target is close and in plain sight.
  std::optional<Bearing> bearingFrom(const Place& place) const {
    const uint32_t index = lattice_->raster().indexAt(place);
    const Cell& cell = cells_[index];
    if (cell.rough) return bearingByLooking(place, index);
    if (cell.distance == INFINITY) return std::nullopt;
    return Bearing{cell.downhill.as<double>(), cell.distance};
  }

  [[gnu::always_inline]] void prefetch(const Place& place) const {
    __builtin_prefetch(&cells_[lattice_->raster().indexAt(place)]);
  }

  // A distance above this means that the straight way is longer than `length`, or blocked.
  double bound(double length) const { return 2 * (length + 2 * diagonal_); }

 private:
  struct Cell {
    float distance = INFINITY;
    Vector3<int8_t> downhill;
    bool settled : 1 = false;
    bool rough : 1 = false;  // as in the lattice, whose cell would be a second cache miss
  };

  std::vector<uint32_t> seed(const std::vector<Shape>& targets);
  void march(const std::vector<uint32_t>& seeds);
  int lowerSide(uint32_t cell, int axis) const;
  float distanceByNeighbours(uint32_t cell) const;
  void pointDownhill(uint32_t cell);
  std::optional<Bearing> bearingByLooking(const Place& place, uint32_t index) const;

  std::shared_ptr<const Lattice> lattice_;
  double diagonal_;
  int dimensions_;
  Vec3f side_;
  std::vector<Cell> cells_;
};

}  // namespace flockd
