#pragma once

#include <memory_resource>
#include <vector>

#include "common/geometry.h"
#include "engine/sim/terrain/raster.h"

namespace flockd {

// A spatial hash, for searches among places that are added one at a time. They count from 0.
class NearbyPlaces {
 public:
  // For about so many places, and searches within `reach`.
  NearbyPlaces(const Space& space, double reach, size_t count,
               std::pmr::memory_resource* memory = std::pmr::new_delete_resource());

  void add(const Place& place);

  // Calls visit(index, offset) for each place within the reach. It may call it twice for one.
  void forEachNear(const Place& place, auto visit) const {
    const Space& space = raster_.space();
    const Vec3 point = space.point(place);
    raster_.forEachIn(raster_.span(widened({point, point}, reach_)), [&](uint32_t cell, auto) {
      for (uint32_t i = chains_[cell & (chains_.size() - 1)]; i != kNone; i = entries_[i].next) {
        const Vec3 offset = space.offset(place, entries_[i].place);
        if (dot(offset, offset) <= reach_ * reach_) visit(i, offset);
      }
    });
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Entry {
    Place place;
    uint32_t next;  // in its chain
  };

  double reach_;
  Raster raster_;
  std::pmr::vector<Entry> entries_;
  std::pmr::vector<uint32_t> chains_;  // cells whose indices have the same low bits share one
};

}  // namespace flockd
