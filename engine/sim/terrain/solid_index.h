#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engine/sim/terrain/filed_solids.h"

namespace flockd {

// Solids filed by place. A cell lists all that come within a margin of it, so a short move needs to
// look at one cell only. On a torus it lists their copies beyond the edges too.
//
// The cells and the order of a list settle ties, and so decide bits. A list is in descending order
// of tier, and within a tier the latest solid is first.
class SolidIndex : public FiledSolids<true> {
 public:
  // A map's solids come last. `usual_side` is RasterChoice's, and above 0 only in 2-D.
  SolidIndex(const Space& space, std::vector<Solid> solids, double usual_side);

  // Becomes what it would be, had it been made with these solids too. If it would then have other
  // cells, it stays as it is and returns false: that happens about once for each tenth more.
  bool append(std::span<const Solid> solids);
  void undoAppend();  // of the last, and only once

  // Whether a span has so many cells that it is quicker to try every solid.
  bool isTooWideToScan(const std::array<Raster::Cell, 2>& span) const {
    size_t cells = 1;
    for (int axis = 0; axis < 3; ++axis) cells *= span[1][axis] - span[0][axis] + 1;
    return cells > 256 + 32 * solids_.size();
  }

  // Calls visit(solid, shift) once for each solid with a surface that overlaps the box of a span.
  void forEachSolidOf(const std::array<Raster::Cell, 2>& span, const Box& box,
                      const std::function<void(const Solid&, Vec3)>& visit) const;

  [[gnu::always_inline]] void prefetch(uint32_t cell) const {
    __builtin_prefetch(solids_.data() + filed_[lists_[cell].begin]);
  }

 private:
  void appendImages(size_t first);
  void fileAll();
  void countSteps();
  bool tryToAppend(std::span<const Solid> solids);
  void insert(uint32_t solid, SolidList& list);
  void shortenSteps(const std::array<Raster::Cell, 2>& listing);

  size_t originals_;
  RasterChoice choice_;
  Raster first_raster_;  // its margin decides which images there are
  // A list that has grown lies past this, with room in front of it up to the next power of two.
  size_t packed_ = 0;

  // For undoAppend().
  size_t first_appended_ = 0;
  std::vector<std::pair<uint32_t, uint8_t>> old_steps_;  // with their cells
};

}  // namespace flockd
