#include "engine/sim/terrain/lattice.h"

#include "engine/sim/execution/abandon.h"
#include "engine/sim/execution/execution.h"

namespace flockd {

Lattice::Lattice(const Terrain& terrain, const Raster& raster, int margin)
    : terrain_(terrain), raster_(raster), margin_(margin), cells_(raster.size()) {
  for (int side = 0, stride = 1; side < 6; ++side) {
    const int count = raster_.counts()[side / 2];
    strides_[0][side] = side % 2 == 0 ? -stride : stride;
    strides_[1][side] = strides_[0][side] * (1 - count);
    if (side % 2 == 1) stride *= count;
  }
  linkCells();
  if (margin_ > 0) measureDepths();
}

void Lattice::linkCells() {
  const Space& space = raster_.space();
  const FloorMap* map = terrain_.map().get();
  const int per_square =
      map != nullptr ? raster_.counts()[1] / static_cast<int>(map->rows.size()) : 1;
  // A map's walls are read off its rows, which is far quicker than casting at them.
  std::optional<Terrain> without_map;
  const Terrain& shapes =
      map != nullptr ? without_map.emplace(space, terrain_.shapes(), nullptr) : terrain_;
  const std::atomic<bool>* abandon = AbandonScope::current();
  const double diagonal = length(raster_.cellSize());
  std::vector<uint8_t> blocked(cells_.size()), cut(cells_.size());
  inParallel(cells_.size(), 4096, [&](size_t begin, size_t end) {
    for (uint32_t index = begin; index < end; ++index) {
      stopIfAbandoned(abandon);
      const Raster::Cell cell = raster_.cell(index);
      const Vec3 middle = raster_.middle(cell);
      blocked[index] =
          map != nullptr && map->isWall(cell[0] / per_square, cell[1] / per_square) ? 1 : 0;
      for (int axis = 0; axis < space.dimensions(); ++axis) {
        if (cell[axis] == 0) cells_[index].wrapping |= 1 << 2 * axis;
        if (cell[axis] == raster_.counts()[axis] - 1) cells_[index].wrapping |= 2 << 2 * axis;
      }
      if (blocked[index] != 0 || shapes.shapes().empty() ||
          !shapes.mayBeNear(space.place(middle), diagonal))
        continue;
      blocked[index] = shapes.contains(middle) ? 1 : 0;
      cells_[index].rough = blocked[index] != 0 || shapes.nearestSurface(middle, diagonal);
      for (int axis = 0; axis < space.dimensions() && cells_[index].rough; ++axis) {
        Vec3 link;
        link[axis] = raster_.cellSize()[axis];
        if (shapes.cast(middle, link)) cut[index] |= 1 << axis;
      }
    }
  });
  for (uint32_t index = 0; index < cells_.size(); ++index) {
    stopIfAbandoned(abandon);
    for (int axis = 0; axis < space.dimensions() && blocked[index] == 0; ++axis) {
      const uint32_t higher = neighbour(index, 2 * axis + 1);
      const bool leaves = !space.wraps() && higher <= index;
      if (leaves || blocked[higher] != 0 || (cut[index] >> axis & 1) != 0) continue;
      cells_[index].open |= 2 << 2 * axis;
      cells_[higher].open |= 1 << 2 * axis;
    }
  }
}

void Lattice::measureDepths() {
  const int sides = 2 * raster_.space().dimensions();
  const std::atomic<bool>* abandon = AbandonScope::current();
  std::vector<uint32_t> queue;
  const auto reach = [&](uint32_t cell, int depth) {
    if (cells_[cell].depth <= depth || depth >= margin_) return;
    cells_[cell].depth = depth;
    queue.push_back(cell);
  };
  for (uint32_t cell = 0; cell < cells_.size(); ++cell) {
    if (cells_[cell].open != (1 << sides) - 1) reach(cell, 0);
  }
  for (size_t head = 0; head < queue.size();) {
    stopIfAbandoned(abandon);
    const uint32_t from = queue[head++];
    for (int side = 0; side < sides; ++side) {
      if (isOpen(from, side)) reach(neighbour(from, side), cells_[from].depth + 1);
    }
  }
}

}  // namespace flockd
