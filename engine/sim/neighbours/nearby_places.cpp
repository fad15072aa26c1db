#include "engine/sim/neighbours/nearby_places.h"

#include <algorithm>
#include <bit>

namespace flockd {
namespace {

// An odd width keeps the cells of a column from sharing their low bits.
Raster rasterOfSide(const Space& space, double side) {
  double cells = 1;
  for (int axis = 0; axis < space.dimensions(); ++axis)
    cells *= std::max(space.size()[axis] / side, 1.0);
  Raster::Cell counts = Raster::ofAbout(space, std::min(cells, 0x1p28)).counts();
  for (int& count : counts) count = (count - 1) | 1;
  return {space, counts};
}

}  // namespace

NearbyPlaces::NearbyPlaces(const Space& space, double reach, size_t count,
                           std::pmr::memory_resource* memory)
    : reach_(reach * (1 + 1e-9)),
      raster_(rasterOfSide(space, 2 * reach)),
      entries_(memory),
      chains_(std::bit_ceil(2 * count), kNone, memory) {
  entries_.reserve(count);
}

void NearbyPlaces::add(const Place& place) {
  uint32_t& chain = chains_[raster_.indexAt(place) & (chains_.size() - 1)];
  entries_.push_back({place, chain});
  chain = entries_.size() - 1;
}

}  // namespace flockd
