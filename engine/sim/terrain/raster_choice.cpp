#include "engine/sim/terrain/raster_choice.h"

#include <algorithm>

#include "common/geometry.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

constexpr double kCellsPerSolid = 64, kCoarsestCells = 0x1p10, kFinestCells = 0x1p20;
constexpr double kMostFilings = 16e6;
constexpr int64_t kLongList = 4, kVeryLongList = 32;

std::array<Raster::Cell, 2> nearestCells(const Raster& raster, const Solid& solid) {
  const Vec3 margin = filingMargin(raster);
  return {raster.cellAt(solid.bounds.min - margin), raster.cellAt(solid.bounds.max + margin)};
}

}  // namespace

std::array<Raster::Cell, 2> cellsListing(const Raster& raster, const Solid& solid) {
  const Vec3 margin = filingMargin(raster);
  if (!overlap(solid.bounds, {-margin, raster.space().size() + margin}))
    return {{{}, {-1, -1, -1}}};
  return nearestCells(raster, solid);
}

void RasterChoice::Trial::countFilings(const Solid& solid, int change) {
  const auto [low, high] = nearestCells(raster, solid);
  const int filings = (high[0] - low[0] + 1) * (high[1] - low[1] + 1) * (high[2] - low[2] + 1);
  all_filings += change * filings;
  if (!solid.isImage()) original_filings += change * filings;
}

void RasterChoice::Trial::countListings(const Solid& solid, int change) {
  raster.forEachIn(cellsListing(raster, solid), [&](uint32_t cell, auto) {
    used_cells -= listed[cell] > 0 ? 1 : 0;
    listed[cell] += change;
    used_cells += listed[cell] > 0 ? 1 : 0;
    listings += change;
  });
}

void RasterChoice::count(const Solid& solid, int change) {
  for (Trial& trial : trials_) {
    trial.countFilings(solid, change);
    if (!trial.listed.empty()) trial.countListings(solid, change);
  }
}

RasterChoice::Trial& RasterChoice::trialOf(double cells, std::span<const Solid> solids) {
  const Raster raster = Raster::ofAbout(space_, cells);
  const auto known = std::ranges::find(trials_, raster, &Trial::raster);
  if (known != trials_.end()) return *known;
  stopIfAbandoned();
  Trial& trial = trials_.emplace_back(Trial{raster});
  for (const Solid& solid : solids) trial.countFilings(solid, 1);
  return trial;
}

Raster RasterChoice::first(std::span<const Solid> solids, size_t originals) {
  const auto count = static_cast<double>(originals);
  first_cells_ = std::clamp(kCellsPerSolid * count, kCoarsestCells, std::max(kFinestCells, count));
  if (usual_side_ > 0) {
    first_cells_ = std::clamp(space_.size().x / usual_side_ * space_.size().y / usual_side_, 1.0,
                              first_cells_);
  }
  // Large solids must not fill the memory.
  for (;; first_cells_ /= 4) {
    const Trial& trial = trialOf(first_cells_, solids);
    if (trial.original_filings <= kMostFilings || first_cells_ < 16) return trial.raster;
  }
}

// Solids that crowd a small part of the world need finer cells.
Raster RasterChoice::refined(std::span<const Solid> solids) {
  Trial* trial = &trialOf(first_cells_, solids);
  for (double cells = 4 * first_cells_; cells <= kFinestCells; cells *= 4) {
    if (trial->listed.empty()) {
      trial->listed.resize(trial->raster.size());
      for (const Solid& solid : solids) trial->countListings(solid, 1);
    }
    const bool is_fine = shortestSide(trial->raster.cellSize()) < 2 * usual_side_;
    if (trial->listings <= (is_fine ? kVeryLongList : kLongList) * trial->used_cells) break;
    Trial& finer = trialOf(cells, solids);
    if (finer.all_filings > kMostFilings / 4) break;
    trial = &finer;
  }
  return trial->raster;
}

}  // namespace flockd
