#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/sim/agents.h"
#include "engine/sim/scenery.h"
#include "engine/sim/terrain/raster.h"
#include "engine/sim/terrain/solid.h"

namespace flockd {

// All that is solid, filed by place. Every query sees across the edges of a torus.
class Terrain {
 public:
  Terrain(const Space& space, std::vector<Shape> shapes, std::shared_ptr<const FloorMap> map);
  Terrain(const Terrain&) = delete;
  Terrain& operator=(const Terrain&) = delete;

  const Space& space() const { return raster_.space(); }
  const std::vector<Shape>& shapes() const { return shapes_; }
  const std::shared_ptr<const FloorMap>& map() const { return map_; }

  // Solids are thickened by this much, so that nobody is inside one even as a rounded float.
  double coat() const { return coat_; }

  // A quick test: false if surely nothing solid is within that distance.
  bool mayBeNear(const Place& place, double distance) const {
    const double cells_away = (clearance_[raster_.indexAt(place)] - 1) * shortest_cell_side_;
    // No branches: which way this goes cannot be predicted.
    const double room =
        cells_away + raster_.depthInCell(place) * static_cast<double>(cells_away >= 0);
    return room <= distance + coat_;
  }

  // A rougher test of many rows at once: it lists those that pass, counted from `first`.
  void listNear(const Agents& agents, size_t first, size_t count, double distance,
                std::vector<uint32_t>& near) const;

  bool contains(Vec3 point) const { return exitFrom(point).has_value(); }
  std::optional<Hit> cast(Vec3 from, Vec3 move) const;

  // The way to the nearest surface, if there is one within the distance.
  std::optional<Vec3> nearestSurface(Vec3 point, double distance) const;

  // A free place near a point that is inside, if one can be found.
  std::optional<Place> freePlaceNear(Vec3 point) const;

 private:
  void fileSolids();
  void measureClearance();
  std::optional<Vec3> exitFrom(Vec3 point) const;
  void forEachSolid(const Box& box, auto visit) const;

  std::vector<Shape> shapes_;
  std::shared_ptr<const FloorMap> map_;
  double coat_;
  std::vector<Solid> solids_;
  Raster raster_;
  double shortest_cell_side_;
  std::vector<uint32_t> starts_, filed_;  // for each cell, a run of indices into solids_
  std::vector<uint8_t> clearance_;        // steps to the nearest cell with a solid, up to 255
};

}  // namespace flockd
