#include "engine/sim/terrain/solid_index.h"

#include <algorithm>
#include <numeric>

#include "engine/sim/geometry.h"

namespace flockd {
namespace {

constexpr double kCellsPerSolid = 64, kCoarsestCells = 0x1p10, kFinestCells = 0x1p20;
constexpr double kMostFilings = 16e6;
constexpr size_t kLongList = 4;

// On a torus, what lies near one edge is also beyond the other.
void appendImages(const Space& space, Vec3 margin, std::vector<Solid>& solids) {
  for (int axis = 0; axis < space.dimensions(); ++axis) {
    const double side = space.size()[axis];
    for (size_t i = 0, count = solids.size(); i < count; ++i) {
      for (const double by : {-side, side}) {
        const Box& bounds = solids[i].bounds;
        if (bounds.max[axis] + by < -margin[axis] || bounds.min[axis] + by > side + margin[axis])
          continue;
        Vec3 shift;
        shift[axis] = by;
        solids.push_back(solids[i].shifted(shift));
      }
    }
  }
}

// The first and last cell that a solid comes within so many cell sides of.
std::array<Raster::Cell, 2> cellsNear(const Raster& raster, const Solid& solid, double sides) {
  const Vec3 margin = raster.cellSize() * (1.001 * sides);
  return {raster.cellAt(solid.bounds.min - margin), raster.cellAt(solid.bounds.max + margin)};
}

// Marks every cell that is next to a marked one along an axis, round the edges too.
void spread(const Raster& raster, int axis, std::vector<uint8_t>& marks) {
  size_t stride = 1;
  for (int lower = 0; lower < axis; ++lower) stride *= raster.counts()[lower];
  const size_t line = stride * raster.counts()[axis];
  const std::vector<uint8_t> before = marks;
  for (size_t first = 0; first < marks.size(); first += line) {
    const uint8_t* from = &before[first];
    uint8_t* to = &marks[first];
    for (size_t i = 0; i < line; ++i)
      to[i] |= from[(i < stride ? i + line : i) - stride] |
               from[i + stride - (i + stride < line ? 0 : line)];
  }
}

}  // namespace

SolidIndex::SolidIndex(const Space& space, std::vector<Solid> solids)
    : raster_(space, {1, 1, 1}), solids_(std::move(solids)) {
  const auto count = static_cast<double>(solids_.size());
  double cells = std::clamp(kCellsPerSolid * count, kCoarsestCells, std::max(kFinestCells, count));
  raster_ = Raster::ofAbout(space, cells);
  // Large solids must not fill the memory.
  while (filingsOn(raster_) > kMostFilings && cells >= 16)
    raster_ = Raster::ofAbout(space, cells /= 4);
  if (space.wraps()) appendImages(space, margin() * 1.001, solids_);

  // Solids that crowd a small part of the world need finer cells.
  for (countSolids(); 4 * cells <= kFinestCells; countSolids()) {
    const size_t used = starts_.size() - std::ranges::count(starts_, 0U);
    if (std::reduce(starts_.begin(), starts_.end(), size_t{0}) <= kLongList * used) break;
    const Raster finer = Raster::ofAbout(space, cells *= 4);
    if (filingsOn(finer) > kMostFilings / 4) break;
    raster_ = finer;
  }
  fileSolids();
  countSteps();
}

void SolidIndex::forEachCellNear(const Solid& solid, auto visit) const {
  const Vec3 beyond = margin() * 1.001;
  if (!overlap(solid.bounds, {-beyond, raster_.space().size() + beyond})) return;
  raster_.forEachIn(cellsNear(raster_, solid, kMarginCells),
                    [&](uint32_t cell, auto) { visit(cell); });
}

double SolidIndex::filingsOn(const Raster& raster) const {
  double filings = 0;
  for (const Solid& solid : solids_) {
    const auto [low, high] = cellsNear(raster, solid, kMarginCells);
    filings += (high[0] - low[0] + 1) * (high[1] - low[1] + 1) * (high[2] - low[2] + 1);
  }
  return filings;
}

void SolidIndex::countSolids() {
  starts_.assign(raster_.size() + 1, 0);
  for (const Solid& solid : solids_)
    forEachCellNear(solid, [&](uint32_t cell) { ++starts_[cell]; });
}

void SolidIndex::fileSolids() {
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  filed_.resize(starts_.back() + 1);  // prefetch() reads the first of an empty list too
  for (uint32_t i = 0; i < solids_.size(); ++i)
    forEachCellNear(solids_[i], [&](uint32_t cell) { filed_[--starts_[cell]] = i; });
}

void SolidIndex::countSteps() {
  std::vector<uint8_t> reached(raster_.size());
  for (size_t cell = 0; cell < reached.size(); ++cell)
    reached[cell] = starts_[cell] < starts_[cell + 1] ? 1 : 0;
  steps_.assign(raster_.size(), 0);
  for (int steps = 1; steps <= kMostSteps; ++steps) {
    clearances_[steps] = (steps - 1 + kMarginCells) * shortestSide(raster_.cellSize());
    std::ranges::transform(steps_, reached, steps_.begin(), [](uint8_t so_far, uint8_t is_reached) {
      return so_far + 1 - is_reached;
    });
    for (int axis = 0; axis < raster_.space().dimensions(); ++axis) spread(raster_, axis, reached);
  }
}

}  // namespace flockd
