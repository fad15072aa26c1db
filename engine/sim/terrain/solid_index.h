#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/sim/terrain/raster.h"
#include "engine/sim/terrain/solid.h"

namespace flockd {

// Solids filed by place. A cell lists all that come within a margin of it, so a short move needs to
// look at one cell only. On a torus it lists their copies beyond the edges too.
class SolidIndex {
 public:
  SolidIndex(const Space& space, std::vector<Solid> solids);

  const Raster& raster() const { return raster_; }
  Vec3 margin() const { return raster_.cellSize() * kMarginCells; }

  void forEachNear(uint32_t cell, auto visit) const {
    for (uint32_t at = starts_[cell], end = starts_[cell + 1]; at < end; ++at)
      visit(solids_[filed_[at]]);
  }

  [[gnu::always_inline]] void prefetch(uint32_t cell) const {
    __builtin_prefetch(solids_.data() + filed_[starts_[cell]]);
  }

  // Nothing solid is nearer than this to any point of the cell.
  double clearanceOf(uint32_t cell) const { return clearances_[steps_[cell]]; }

 private:
  static constexpr double kMarginCells = 0.75;
  static constexpr int kMostSteps = 8;

  void forEachCellNear(const Solid& solid, auto visit) const;
  double filingsOn(const Raster& raster) const;
  void countSolids();
  void fileSolids();
  void countSteps();

  Raster raster_;
  std::vector<Solid> solids_;
  std::vector<uint32_t> starts_, filed_;  // for each cell, a run of indices into solids_
  std::vector<uint8_t> steps_;            // to the nearest cell that lists a solid
  std::array<double, kMostSteps + 1> clearances_{};
};

}  // namespace flockd
