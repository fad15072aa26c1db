#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/sim/terrain/raster_choice.h"

namespace flockd {

// Solids filed by place. A cell lists all that come within a margin of it, so a short move needs to
// look at one cell only. On a torus it lists their copies beyond the edges too.
//
// The cells and the order of a list settle ties, and so decide bits. A list is in descending order
// of tier, and within a tier the latest solid is first.
class SolidIndex {
 public:
  // A map's solids come last.
  SolidIndex(const Space& space, std::vector<Solid> solids);

  // Becomes what it would be, had it been made with these solids too. If it would then have other
  // cells, it stays as it is and returns false: that happens about once for each tenth more.
  bool append(std::span<const Solid> solids);
  void undoAppend();  // of the last, and only once

  const Raster& raster() const { return raster_; }
  Vec3 margin() const { return raster_.cellSize() * kMarginCells; }

  void forEachNear(uint32_t cell, auto visit) const {
    for (uint32_t at = lists_[cell].begin, end = lists_[cell].end; at < end; ++at)
      visit(solids_[filed_[at]]);
  }

  [[gnu::always_inline]] void prefetch(uint32_t cell) const {
    __builtin_prefetch(solids_.data() + filed_[lists_[cell].begin]);
  }

  // Nothing solid is nearer than this to any point of the cell.
  double clearanceOf(uint32_t cell) const { return clearances_[steps_[cell]]; }

 private:
  static constexpr int kMostSteps = 8;

  // A run of `filed_`. One that has grown lies past `packed_`, with room in front of it up to the
  // next power of two.
  struct List {
    uint32_t begin = 0, end = 0;
  };

  void appendImages(size_t first);
  void fileAll();
  void countSteps();
  bool tryToAppend(std::span<const Solid> solids);
  void insert(uint32_t solid, List& list);
  void shortenSteps(const std::array<Raster::Cell, 2>& listing);

  std::vector<Solid> solids_;
  size_t originals_;
  RasterChoice choice_;
  Raster first_raster_;  // its margin decides which images there are
  Raster raster_;
  std::vector<List> lists_;      // of each cell
  std::vector<uint32_t> filed_;  // indices into solids_
  size_t packed_ = 0;
  std::vector<uint8_t> steps_;  // to the nearest cell that lists a solid
  std::array<double, kMostSteps + 1> clearances_{};

  // For undoAppend().
  size_t first_appended_ = 0;
  std::vector<std::pair<uint32_t, uint8_t>> old_steps_;  // with their cells
};

}  // namespace flockd
