#pragma once

#include <cstdint>
#include <vector>

#include "engine/sim/terrain/terrain.h"

namespace flockd {

// The cells that paths are found on, and which neighbours can be walked between. Links are tested
// against the solids themselves, so a wall that is thinner than a cell still cuts them.
class Lattice {
 public:
  // Paths keep `margin` cells from the walls where they can. A map's cells must be whole cells
  // here. The terrain must outlive it.
  Lattice(const Terrain& terrain, const Raster& raster, int margin);

  const Terrain& terrain() const { return terrain_; }
  const Raster& raster() const { return raster_; }
  int margin() const { return margin_; }

  // A side is 2 * axis for the lower neighbour, and one more for the higher.
  bool isOpen(uint32_t cell, int side) const { return (cells_[cell].open >> side & 1) != 0; }
  uint32_t neighbour(uint32_t cell, int side) const {
    return cell + strides_[cells_[cell].wrapping >> side & 1][side];
  }

  // Something solid may lie between its middle and another of its points.
  bool isRough(uint32_t cell) const { return cells_[cell].rough; }

  // How much longer a way through the cell counts, from 1 to 2.
  float slowness(uint32_t cell) const {
    const int depth = cells_[cell].depth;
    return depth < margin_ ? 2 - static_cast<float>(depth) / static_cast<float>(margin_) : 1;
  }

 private:
  struct Cell {
    uint8_t open = 0, wrapping = 0;  // a bit for each side
    uint8_t depth = UINT8_MAX;       // steps from a wall
    bool rough = false;
  };

  void linkCells();
  void measureDepths();

  const Terrain& terrain_;
  Raster raster_;
  int margin_;
  std::array<std::array<int, 6>, 2> strides_{};
  std::vector<Cell> cells_;
};

}  // namespace flockd
