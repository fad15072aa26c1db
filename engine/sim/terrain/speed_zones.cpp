#include "engine/sim/terrain/speed_zones.h"

#include <algorithm>

#include "common/geometry.h"

namespace flockd {
namespace {

constexpr double kCells = 1024;

}  // namespace

SpeedZones::SpeedZones(const Space& space, std::vector<SpeedZone> zones)
    : zones_(std::move(zones)), raster_(Raster::ofAbout(space, kCells)), of_cell_(raster_.size()) {
  std::ranges::sort(zones_, {}, &SpeedZone::speed_factor);
  for (const SpeedZone& zone : zones_) {
    const auto index = static_cast<uint16_t>(middles_.size());
    middles_.push_back(middleOf(zone.shape));
    const Box bounds = widened(boundsOf(zone.shape), 2 * length(space.quantum()));
    raster_.forEachIn(raster_.span(bounds), [&](uint32_t cell, auto) {
      std::vector<uint16_t>& list = of_cell_[cell];
      if (list.empty() || list.back() != index) list.push_back(index);
    });
  }
}

float SpeedZones::factorAt(const Place& place) const {
  const Space& space = raster_.space();
  for (const uint16_t index : of_cell_[raster_.indexAt(place)]) {
    if (contains(zones_[index].shape, space.imageNear(space.point(place), middles_[index])))
      return static_cast<float>(zones_[index].speed_factor);
  }
  return 1;
}

}  // namespace flockd
