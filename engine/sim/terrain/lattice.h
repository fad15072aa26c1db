#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/sim/terrain/walls.h"

namespace flockd {

class SpeedZones;

// What a lattice is made for.
struct LatticePlan {
  bool operator==(const LatticePlan&) const = default;

  // At its peak.
  uint64_t bytes() const;
  uint64_t mostCells() const { return raster.size() + most_fine_cells; }

  Raster raster;            // the coarsest cells; a map's squares must be whole cells here
  double radius = 0;        // no path comes nearer to a wall; above 0
  double margin = 0;        // and paths keep so far off where they can
  double cells_across = 1;  // the least for the free part of a gap, counted in diagonals
  double sight = 0;         // how far a cell's clearing reaches; 0 for no clearings
  uint64_t most_fine_cells = 0;
};

// Where someone stands on a lattice.
struct Footing {
  uint32_t cell;
  float room;  // so far round them, all is free and in sight of the cell's middle
};

// The cells that paths are found on, and which neighbours a body can walk between. It is a raster
// whose cells are halved again and again at each narrow gap that the body fits, so the size of the
// world does not decide which doors are found. Links are tested against the walls themselves.
class Lattice {
 public:
  struct Cell {
    Place middle{};
    float clearance = 0;  // no wall is nearer to the middle
    float slowness = 1;   // how much longer a way counts here: near a wall, or in a slow zone
    uint32_t links_end = 0;
    uint8_t level = 0;  // how often a cell of the raster was halved to make it
  };

  struct Link {
    uint32_t cell : 30, axis : 2;
  };

  // The zones may be null.
  Lattice(const Walls& walls, const LatticePlan& plan, const SpeedZones* zones);

  const Walls& walls() const { return walls_; }
  const Space& space() const { return walls_.space(); }
  const LatticePlan& plan() const { return plan_; }
  size_t size() const { return cells_.size(); }
  const Cell& operator[](uint32_t index) const { return cells_[index]; }

  Vec3 middleOf(uint32_t index) const { return space().point(cells_[index].middle); }
  Vec3 sidesOf(uint32_t index) const { return sides_[cells_[index].level]; }
  double diagonalOf(uint32_t index) const { return diagonals_[cells_[index].level]; }
  double largestDiagonal() const { return diagonals_[0]; }

  // Whether it is whole, and the body fits at its middle.
  bool isFree(uint32_t index) const {
    return children_[index] == 0 && cells_[index].clearance >= plan_.radius;
  }

  std::span<const Link> linksOf(uint32_t index) const {
    return {links_.data() + (index == 0 ? 0 : cells_[index - 1].links_end),
            links_.data() + cells_[index].links_end};
  }

  // From a cell's middle to that of a neighbour.
  double lengthOf(uint32_t index, Link link) const {
    const Cell &from = cells_[index], &to = cells_[link.cell];
    return from.level == to.level ? link_lengths_[from.level][link.axis]
                                  : length(space().offset(from.middle, to.middle));
  }

  double mostSlowness() const { return most_slowness_; }

  // Null if the plan has none.
  const Clearing* clearingOf(uint32_t index) const {
    return clearings_.empty() ? nullptr : &clearings_[index];
  }

  // Whether the body surely fits at this offset from a free cell's middle, and all the way there.
  bool hasRoomAt(uint32_t index, Vec3 offset) const {
    const double spare = cells_[index].clearance - plan_.radius;
    return (spare >= 0 && dot(offset, offset) <= spare * spare) ||
           (!clearings_.empty() && clearings_[index].depthOf(offset) >= plan_.radius);
  }

  // Its room holds for any place in the cell.
  Footing footingIn(uint32_t index) const {
    return {index, static_cast<float>(cells_[index].clearance - diagonalOf(index) / 2)};
  }
  Footing footingAt(const Place& place) const { return footingIn(cellAt(place)); }

  // The whole cell that a place is in.
  uint32_t cellAt(const Place& place) const {
    uint32_t index = plan_.raster.indexAt(place);
    // The place within a cell of the raster, whose highest bits choose a part at each level.
    const auto within = [&](int axis) {
      return place[axis] * static_cast<uint32_t>(plan_.raster.counts()[axis])
             << (space().wraps() ? 0 : 1);
    };
    uint32_t x = within(0), y = within(1), z = within(2);
    const auto descend = [&] {
      const uint32_t children = children_[index];
      const uint32_t part = children + (x >> 31 | y >> 31 << 1 | z >> 31 << 2);
      index += (part - index) & (children != 0 ? UINT32_MAX : 0);
      x <<= 1;
      y <<= 1;
      z <<= 1;
    };
    // Doors are split about twice, and no branch could foresee where.
    if (plan_.sight > 0) {
      descend();
      descend();
    }
    while (children_[index] != 0) descend();
    return index;
  }

  // Calls visit(index, middle) for each free cell that overlaps a box. On a torus, the middle is
  // that of the copy in the box.
  void forEachFreeIn(const Box& box, auto visit) const {
    plan_.raster.forEachIn(plan_.raster.span(box), [&](uint32_t index, const Raster::Cell& cell) {
      if (children_[index] != 0) {
        visitParts(index, plan_.raster.shiftOf(cell), box, visit);
      } else if (isFree(index)) {
        visit(index, middleOf(index) + plan_.raster.shiftOf(cell));
      }
    });
  }

 private:
  static constexpr int kLevels = 24;
  static constexpr double kSlownessAtWall = 2;

  void visitParts(uint32_t whole, Vec3 shift, const Box& box, auto& visit) const {
    const Vec3 center = middleOf(whole) + shift;
    // A bit for each axis on which the box misses the lower half, and the higher.
    uint32_t not_low = 0, not_high = 0;
    for (int axis = 0; axis < space().dimensions(); ++axis) {
      not_low |= (box.min[axis] > center[axis] ? 1U : 0) << axis;
      not_high |= (box.max[axis] < center[axis] ? 1U : 0) << axis;
    }
    for (uint32_t part = 0; part < parts(); ++part) {
      if (((part & not_high) | (~part & not_low)) != 0) continue;
      const uint32_t index = children_[whole] + part;
      if (children_[index] != 0) visitParts(index, shift, box, visit);
      if (isFree(index)) visit(index, middleOf(index) + shift);
    }
  }

  uint32_t parts() const { return 1U << space().dimensions(); }
  double reachOf(uint32_t index) const;
  void surveyAndSplit();
  bool survey(uint32_t index, std::span<const Wall> walls, std::vector<NearWall>& near);
  bool isNearNarrowGap(uint32_t index, std::span<const NearWall> near) const;
  void split(uint32_t index);
  uint32_t linkedNeighbour(uint32_t index, int side) const;
  void linkCells();
  void slowDownIn(const SpeedZones& zones);

  Walls walls_;
  LatticePlan plan_;
  bool map_needs_no_splits_ = false;
  std::array<Vec3, kLevels> sides_;
  std::array<std::array<double, 3>, kLevels> link_lengths_{};  // the sides, to be indexed
  std::array<double, kLevels> diagonals_{};
  double most_slowness_ = kSlownessAtWall;
  std::vector<Cell> cells_;  // those of the raster come first
  // Of each cell: the first of its parts, or 0 if it is whole. Apart, to stay in the cache.
  std::vector<uint32_t> children_;
  std::vector<Link> links_;
  std::vector<Clearing> clearings_;
};

}  // namespace flockd
