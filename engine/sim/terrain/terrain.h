#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "common/geometry.h"
#include "engine/sim/state/agents.h"
#include "engine/sim/state/scenery.h"
#include "engine/sim/terrain/occluders.h"

namespace flockd {

// All that is solid. Every query sees across the edges of a torus.
class Terrain {
 public:
  // With a `sight`, it is made for people who look for each other about so far.
  // A `fence` becomes a thin wall just outside that shape.
  Terrain(const Space& space, std::vector<Shape> shapes, std::shared_ptr<const FloorMap> map,
          const std::optional<Shape>& arena = {}, double sight = 0,
          const std::optional<Shape>& fence = {});
  Terrain(const Terrain&) = delete;
  Terrain& operator=(const Terrain&) = delete;

  // As SolidIndex::append and undoAppend. A terrain for people takes no more shapes.
  bool append(const Shape& shape);
  void undoAppend();

  const Space& space() const { return index_.raster().space(); }
  const SolidIndex& index() const { return index_; }
  const std::vector<Shape>& shapes() const { return shapes_; }
  const std::shared_ptr<const FloorMap>& map() const { return map_; }

  double sight() const { return sight_; }
  const Occluders& occluders() const { return *occluders_; }  // only with a sight

  // Solids are thickened by this much, so that nobody is inside one even as a rounded float.
  double coat() const { return coat_; }

  // A quick bound: surely nothing solid is nearer than this.
  double clearanceAt(const Place& place) const {
    return index_.clearanceOf(index_.raster().indexAt(place));
  }
  bool mayBeNear(const Place& place, double distance) const {
    return clearanceAt(place) <= distance;
  }

  // A closer test of up to kMostListed rows from `first` on, one for each of `clearances`. It lists
  // those that pass, counted from `first`, and gives each a distance within which nothing is solid.
  static constexpr size_t kMostListed = 512;
  void listNear(const Agents& agents, size_t first, std::span<float> clearances, double distance,
                std::vector<uint32_t>& near) const;

  bool contains(Vec3 point) const { return exitFrom(point).has_value(); }
  std::optional<Hit> cast(Vec3 from, Vec3 move) const { return index_.cast(from, move); }

  // The way to the nearest surface, if there is one within the distance.
  std::optional<Vec3> nearestSurface(Vec3 point, double distance) const;

  // Calls visit(solid, shift) for each solid with a surface whose bounds, once shifted round a
  // torus, overlap the box.
  void forEachSolidIn(const Box& box, auto visit) const {
    const Raster& raster = index_.raster();
    const Vec3 middle = (box.min + box.max) / 2, margin = index_.margin();
    const auto span = raster.span(
        {boxAround(box.min + margin, middle).min, boxAround(box.max - margin, middle).max});
    const bool is_one_cell = span[0] == span[1];
    if (!is_one_cell && index_.isTooWideToScan(span))
      return index_.forEachSolidOf(span, box, std::ref(visit));
    raster.forEachIn(span, [&](uint32_t index, const Raster::Cell& cell) {
      // Many cells may list a solid. The one nearest to its lowest corner reports it.
      const Vec3 shift = raster.shiftOf(cell), side = raster.cellSize();
      const auto reports = [&](int axis, double low) {
        return (cell[axis] == span[0][axis] || low >= cell[axis] * side[axis]) &&
               (cell[axis] == span[1][axis] || low < (cell[axis] + 1) * side[axis]);
      };
      index_.forEachNear(index, [&](const Solid& solid) {
        const Vec3 low = solid.bounds.min + shift;
        if (overlap({low, solid.bounds.max + shift}, box) && solid.hasSurface() &&
            (is_one_cell || (reports(0, low.x) && reports(1, low.y) && reports(2, low.z))))
          visit(solid, shift);
      });
    });
  }

  // The share of a shape's area or volume that is outside all solids, to about 1 part in 500.
  // It is 1 if none is, since nobody is there to be counted.
  double freeShareOf(const Shape& shape) const;

  // A free place near a point that is inside, if one can be found.
  std::optional<Place> freePlaceNear(Vec3 point) const;

 private:
  std::optional<Vec3> exitFrom(Vec3 point) const;

  std::vector<Shape> shapes_;
  std::shared_ptr<const FloorMap> map_;
  std::optional<Shape> arena_;  // as it is built
  double coat_, sight_;
  std::optional<Shape> fence_;  // likewise
  SolidIndex index_;
  std::optional<Occluders> occluders_;
};

}  // namespace flockd
