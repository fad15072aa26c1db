#include "engine/sim/terrain/raster.h"

#include "common/geometry.h"

namespace flockd {

Raster::Raster(const Space& space, Cell counts)
    : space_(space), counts_(counts), bits_(space.wraps() ? 32 : 31) {
  for (int axis = 0; axis < space.dimensions(); ++axis) {
    cell_size_[axis] = space.size()[axis] / counts[axis];
    per_length_[axis] = counts[axis] / space.size()[axis];
    lowest_[axis] = space.wraps() ? -counts[axis] : 0;
    highest_[axis] = counts[axis] - 1 - lowest_[axis];
  }
}

Raster Raster::ofAbout(const Space& space, double cells) {
  const Vec3 size = space.size();
  const auto counts_for = [&](double side) {
    const auto along = [&](int axis) { return std::max(1.0, std::floor(size[axis] / side)); };
    return Vec3{along(0), along(1), along(2)};
  };
  // A search, since a thin world has one cell across, and a cube root is not the same everywhere.
  double side = longestSide(size);
  for (Vec3 finer = counts_for(side * 0.95); finer.x * finer.y * finer.z <= cells;
       finer = counts_for(side * 0.95))
    side *= 0.95;
  const auto counts = counts_for(side).as<int>();
  return {space, {counts.x, counts.y, counts.z}};
}

Raster::Cell Raster::cell(uint32_t index) const {
  const int row = static_cast<int>(index) / counts_[0];
  return {static_cast<int>(index) % counts_[0], row % counts_[1], row / counts_[1]};
}

}  // namespace flockd
