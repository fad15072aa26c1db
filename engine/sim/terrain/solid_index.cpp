#include "engine/sim/terrain/solid_index.h"

#include <algorithm>
#include <bit>

#include "common/geometry.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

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

SolidIndex::SolidIndex(const Space& space, std::vector<Solid> solids, double usual_side)
    : FiledSolids(space, std::move(solids)),
      originals_(solids_.size()),
      choice_(space, usual_side),
      first_raster_(choice_.first(solids_, originals_)) {
  appendImages(0);
  raster_ = choice_.refined(solids_);
  for (int axis = 0; axis < space.dimensions(); ++axis)
    pieces_per_length_[axis] = 0.5 / margin()[axis];
  fileAll();
  countSteps();
}

// On a torus, what lies near one edge is also beyond the other.
void SolidIndex::appendImages(size_t first) {
  const Space& space = first_raster_.space();
  const Vec3 margin = filingMargin(first_raster_);
  for (int axis = 0; space.wraps() && axis < space.dimensions(); ++axis) {
    const double side = space.size()[axis];
    for (size_t i = first, count = solids_.size(); i < count; ++i) {
      for (const double by : {-side, side}) {
        const Box& bounds = solids_[i].bounds;
        if (bounds.max[axis] + by < -margin[axis] || bounds.min[axis] + by > side + margin[axis])
          continue;
        Vec3 shift;
        shift[axis] = by;
        solids_.push_back(solids_[i].shifted(shift));
        solids_.back().tier |= Solid::kImageAlongX << axis;
        choice_.count(solids_.back(), 1);
      }
    }
  }
}

void SolidIndex::fileAll() {
  const auto for_each_listing = [&, abandon = AbandonScope::current()](auto visit) {
    for (uint32_t solid = 0; solid < solids_.size(); ++solid) {
      stopIfAbandoned(abandon);
      raster_.forEachIn(cellsListing(raster_, solids_[solid]),
                        [&](uint32_t cell, auto) { visit(solid, lists_[cell]); });
    }
  };
  lists_.resize(raster_.size());
  for_each_listing([](uint32_t /*solid*/, SolidList& list) { ++list.end; });
  uint32_t total = 0;
  for (SolidList& list : lists_) list.begin = list.end = total += list.end;
  packed_ = total + 1;  // prefetch() reads the first of an empty list too
  filed_.resize(packed_);
  for_each_listing([&](uint32_t solid, SolidList& list) { filed_[--list.begin] = solid; });
}

void SolidIndex::countSteps() {
  std::vector<uint8_t> reached(raster_.size());
  for (size_t cell = 0; cell < reached.size(); ++cell)
    reached[cell] = lists_[cell].begin < lists_[cell].end ? 1 : 0;
  steps_.assign(raster_.size(), 0);
  for (int steps = 1; steps <= kMostSteps; ++steps) {
    for (int axis = 0; steps > 1 && axis < raster_.space().dimensions(); ++axis)
      spread(raster_, axis, reached);
    clearances_[steps] = (steps - 1 + kMarginCells) * shortestSide(raster_.cellSize());
    std::ranges::transform(steps_, reached, steps_.begin(), [](uint8_t so_far, uint8_t is_reached) {
      return so_far + 1 - is_reached;
    });
  }
}

bool SolidIndex::append(std::span<const Solid> solids) {
  first_appended_ = solids_.size();
  old_steps_.clear();
  try {
    if (tryToAppend(solids)) return true;
  } catch (...) {
    undoAppend();
    throw;
  }
  undoAppend();
  return false;
}

bool SolidIndex::tryToAppend(std::span<const Solid> solids) {
  for (const Solid& solid : solids) {
    solids_.push_back(solid);
    choice_.count(solid, 1);
    ++originals_;
  }
  if (choice_.first(solids_, originals_) != first_raster_) return false;
  appendImages(first_appended_);
  if (choice_.refined(solids_) != raster_) return false;
  for (uint32_t solid = first_appended_; solid < solids_.size(); ++solid) {
    const std::array<Raster::Cell, 2> listing = cellsListing(raster_, solids_[solid]);
    bool reaches_new_cells = false;
    raster_.forEachIn(listing, [&](uint32_t cell, auto) {
      reaches_new_cells |= steps_[cell] > 0;
      insert(solid, lists_[cell]);
    });
    if (reaches_new_cells) shortenSteps(listing);
  }
  return true;
}

void SolidIndex::insert(uint32_t solid, SolidList& list) {
  const uint32_t size = list.end - list.begin;
  if (list.end <= packed_ || size == 0 || std::has_single_bit(size)) {
    filed_.resize(filed_.size() + std::bit_ceil(size + 1));
    const auto end = static_cast<uint32_t>(filed_.size());
    std::copy_n(&filed_[list.begin], size, filed_.end() - size);
    list = {end - size, end};
  }
  uint32_t at = --list.begin;
  for (; at + 1 < list.end && solids_[filed_[at + 1]].tier > solids_[solid].tier; ++at)
    filed_[at] = filed_[at + 1];
  filed_[at] = solid;
}

// As in countSteps(), steps go round the edges of any world.
void SolidIndex::shortenSteps(const std::array<Raster::Cell, 2>& listing) {
  struct Line {
    int at, steps;
  };
  std::array<std::vector<Line>, 3> lines;
  for (int axis = 0; axis < 3; ++axis) {
    const int count = raster_.counts()[axis], low = listing[0][axis], high = listing[1][axis];
    const int reach = std::min(kMostSteps - 1, count - 1);
    for (int at = low - reach; at <= high + reach; ++at)
      lines[axis].push_back({(at + count) % count, std::max({low - at, at - high, 0})});
  }
  for (const Line z : lines[2]) {
    for (const Line y : lines[1]) {
      for (const Line x : lines[0]) {
        const uint32_t cell = raster_.index({x.at, y.at, z.at});
        const int steps = std::max({x.steps, y.steps, z.steps});
        if (steps >= steps_[cell]) continue;
        old_steps_.emplace_back(cell, steps_[cell]);
        steps_[cell] = steps;
      }
    }
  }
}

void SolidIndex::forEachSolidOf(const std::array<Raster::Cell, 2>& span, const Box& box,
                                const std::function<void(const Solid&, Vec3)>& visit) const {
  const auto visit_copy = [&](Vec3 shift) {
    for (const Solid& solid : solids_) {
      const Vec3 low = solid.bounds.min + shift;
      if (!overlap({low, solid.bounds.max + shift}, box) || !solid.hasSurface()) continue;
      // A solid that crosses an edge is in two copies of the world. The lower one reports it.
      Raster::Cell corner = raster_.span({low, low})[0];
      for (int axis = 0; axis < 3; ++axis)
        corner[axis] = std::clamp(corner[axis], span[0][axis], span[1][axis]);
      if (raster_.shiftOf(corner) == shift) visit(solid, shift);
    }
  };
  const Vec3 first = raster_.shiftOf(span[0]), last = raster_.shiftOf(span[1]);
  const Vec3 size = raster_.space().size();
  const auto copies = [&](int axis) {
    return first[axis] == last[axis] ? 1 : 1 + std::lround((last[axis] - first[axis]) / size[axis]);
  };
  for (int z = 0; z < copies(2); ++z) {
    for (int y = 0; y < copies(1); ++y) {
      for (int x = 0; x < copies(0); ++x)
        visit_copy(first + Vec3{x * size.x, y * size.y, z * size.z});
    }
  }
}

void SolidIndex::undoAppend() {
  for (; !old_steps_.empty(); old_steps_.pop_back())
    steps_[old_steps_.back().first] = old_steps_.back().second;
  for (; solids_.size() > first_appended_; solids_.pop_back()) {
    const Solid& solid = solids_.back();
    raster_.forEachIn(cellsListing(raster_, solid), [&](uint32_t cell, auto) {
      SolidList& list = lists_[cell];
      uint32_t *begin = &filed_[list.begin], *end = begin + (list.end - list.begin);
      uint32_t* found = std::find(begin, end, solids_.size() - 1);
      if (found == end) return;  // it was not filed yet
      std::copy_backward(begin, found, found + 1);
      if (++list.begin == list.end) list = {};
    });
    choice_.count(solid, -1);
    originals_ -= solid.isImage() ? 0 : 1;
  }
}

}  // namespace flockd
