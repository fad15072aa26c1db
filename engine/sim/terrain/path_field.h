#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "engine/sim/terrain/lattice.h"

namespace flockd {

// A cell from which a target can be reached in a straight line.
struct Seed {
  uint32_t cell, target;
  float distance;
};

// Which way to go.
struct Bearing {
  Vec3 direction;  // of any length; zero if the cell is a seed
  uint32_t cell;   // the one whose path is taken
};

// The cost of the cheapest path from every cell to a seed, by fast marching.
class PathField {
 public:
  // The shortest paths. The lattice must outlive them.
  PathField(const Lattice& lattice, std::span<const Seed> seeds);

  // The paths that are best when the way through each cell takes longer by its delay. They have
  // the shortest's direction where that is much the same way. So delays decide which way to take,
  // and their noise does not disturb the walk along it.
  PathField(const PathField& shortest, std::span<const Seed> seeds, std::span<const float> delays);

  // For each cell: what it keeps, and what it takes besides while it is found, with delays or not.
  static constexpr uint64_t kCellBytes = 8, kMarchBytes = 4, kDelayedMarchBytes = 56;

  // Nothing if there is no path.
  [[gnu::always_inline]] std::optional<Bearing> bearingFrom(const Place& place,
                                                            Footing footing) const {
    return isNearWalls(footing) ? bearingNearWalls(place, footing.cell) : bearingOf(footing.cell);
  }
  [[gnu::always_inline]] std::optional<Bearing> bearingFrom(const Place& place) const {
    const uint32_t index = lattice_.plan().raster.indexAt(place);
    return cells_[index].is_open ? bearingOf(index) : bearingFrom(place, lattice_.footingAt(place));
  }

  // First for a place that is needed later, and then for one that is needed soon.
  [[gnu::always_inline]] void prefetch(const Place& later, const Place& soon) const {
    const Raster& raster = lattice_.plan().raster;
    prefetch(raster.indexAt(later));
    if (cells_[raster.indexAt(soon)].is_open) return;
    const uint32_t index = lattice_.cellAt(soon);
    __builtin_prefetch(&lattice_[index]);
    prefetch(index);
  }
  // The cell may be of another lattice.
  [[gnu::always_inline]] void prefetch(uint32_t cell) const {
    __builtin_prefetch(cells_.data() + std::min<size_t>(cell, cells_.size()));
  }

  double costOf(uint32_t cell) const { return cells_[cell].cost; }
  Vec3 downhillOf(uint32_t cell) const { return cells_[cell].downhill.as<double>() / kUnit; }

 private:
  static constexpr double kUnit = 127;

  struct Cell {
    float cost = INFINITY;
    Vector3<int8_t> downhill;
    // It is a whole cell of the raster, and no place in it is near a wall. So most agents need not
    // read the lattice, which on a large map is in no cache.
    bool is_open = false;
  };
  static_assert(sizeof(Cell) == kCellBytes);

  class March;

  bool isNearWalls(Footing footing) const {
    return footing.room < lattice_.plan().radius + lattice_.diagonalOf(footing.cell) / 2;
  }

  std::optional<Bearing> bearingOf(uint32_t index) const {
    if (cells_[index].cost == INFINITY) return std::nullopt;
    return Bearing{cells_[index].downhill.as<double>(), index};
  }

  std::optional<Bearing> bearingNearWalls(const Place& place, uint32_t index) const;
  std::optional<Bearing> bearingByLooking(Vec3 point, double reach) const;

  const Lattice& lattice_;
  std::vector<Cell> cells_;
};

}  // namespace flockd
