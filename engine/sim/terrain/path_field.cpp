#include "engine/sim/terrain/path_field.h"

#include <algorithm>
#include <bit>
#include <queue>

#include "engine/sim/execution/abandon.h"
#include "engine/sim/terrain/geometry.h"

namespace flockd {

PathField::PathField(std::shared_ptr<const Lattice> lattice, const std::vector<Shape>& targets)
    : lattice_(std::move(lattice)),
      diagonal_(length(lattice_->raster().cellSize())),
      dimensions_(lattice_->raster().space().dimensions()),
      side_(lattice_->raster().cellSize().as<float>()),
      cells_(lattice_->raster().size()) {
  march(seed(targets));
  for (uint32_t cell = 0; cell < cells_.size(); ++cell)
    cells_[cell].rough = lattice_->isRough(cell);
}

// The cells in a target, and those beside one that can see it.
std::vector<uint32_t> PathField::seed(const std::vector<Shape>& targets) {
  const Raster& raster = lattice_->raster();
  const Terrain& terrain = lattice_->terrain();
  const std::atomic<bool>* abandon = AbandonScope::current();
  std::vector<uint32_t> seeds;
  for (const Shape& target : targets) {
    raster.forEachIn(raster.span(widened(boundsOf(target), diagonal_)),
                     [&](uint32_t index, const Raster::Cell& cell) {
                       stopIfAbandoned(abandon);
                       const Vec3 middle = raster.middle(cell),
                                  way = closestPoint(target, middle) - middle;
                       const auto distance = static_cast<float>(length(way));
                       if (distance > 0.6 * diagonal_ || distance >= cells_[index].distance) return;
                       if (terrain.contains(middle) || terrain.cast(middle, way)) return;
                       cells_[index] = {.distance = distance, .settled = true};
                       seeds.push_back(index);
                     });
  }
  return seeds;
}

void PathField::march(const std::vector<uint32_t>& seeds) {
  // A distance above an index: the bits of positive floats sort as their values do.
  std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> front;
  const auto spread_from = [&, abandon = AbandonScope::current()](uint32_t cell) {
    stopIfAbandoned(abandon);
    for (int side = 0; side < 2 * dimensions_; ++side) {
      if (!lattice_->isOpen(cell, side)) continue;
      const uint32_t next = lattice_->neighbour(cell, side);
      if (cells_[next].settled) continue;
      const float distance = distanceByNeighbours(next);
      if (distance >= cells_[next].distance) continue;
      cells_[next].distance = distance;
      front.push(uint64_t{std::bit_cast<uint32_t>(distance)} << 32 | next);
    }
  };
  std::ranges::for_each(seeds, spread_from);
  while (!front.empty()) {
    const auto cell = static_cast<uint32_t>(front.top());
    front.pop();
    if (cells_[cell].settled) continue;
    pointDownhill(cell);
    cells_[cell].settled = true;
    spread_from(cell);
  }
}

// The side with the nearer of the settled neighbours along an axis, or -1.
int PathField::lowerSide(uint32_t cell, int axis) const {
  int lower = -1;
  float least = INFINITY;
  for (const int side : {2 * axis, 2 * axis + 1}) {
    if (!lattice_->isOpen(cell, side)) continue;
    const Cell& neighbour = cells_[lattice_->neighbour(cell, side)];
    if (!neighbour.settled || neighbour.distance >= least) continue;
    least = neighbour.distance;
    lower = side;
  }
  return lower;
}

// Solves sum(((d - d_axis) / side)^2) = slowness^2.
float PathField::distanceByNeighbours(uint32_t cell) const {
  const double slowness = lattice_->slowness(cell);
  double a = 0, b = 0, c = -slowness * slowness, along_one = INFINITY;
  for (int axis = 0; axis < dimensions_; ++axis) {
    const int side = lowerSide(cell, axis);
    if (side < 0) continue;
    const double known = cells_[lattice_->neighbour(cell, side)].distance,
                 weight = 1 / (side_[axis] * side_[axis]);
    a += weight;
    b += weight * known;
    c += weight * known * known;
    along_one = std::min(along_one, known + side_[axis] * slowness);
  }
  const double discriminant = b * b - a * c;
  return static_cast<float>(
      discriminant < 0 ? along_one : std::min(along_one, (b + std::sqrt(discriminant)) / a));
}

void PathField::pointDownhill(uint32_t cell) {
  Vec3f slope;
  for (int axis = 0; axis < dimensions_; ++axis) {
    const int side = lowerSide(cell, axis);
    if (side < 0) continue;
    const float fall =
        std::max(cells_[cell].distance - cells_[lattice_->neighbour(cell, side)].distance,
                 1e-3F * side_[axis]);
    slope[axis] = (side % 2 == 0 ? -fall : fall) / side_[axis];
  }
  cells_[cell].downhill = (unit(slope) * 127).as<int8_t>();
}

// Beside an obstacle the cell's own direction may belong to its far side.
std::optional<Bearing> PathField::bearingByLooking(const Place& place, uint32_t index) const {
  const Raster& raster = lattice_->raster();
  const Vec3 point = raster.space().point(place);
  std::optional<Bearing> best;
  for (int steps = 1; steps <= 3 && !best; ++steps) {
    double least = INFINITY;
    raster.forEachIn(
        raster.around(raster.cell(index), steps), [&](uint32_t near, const Raster::Cell& cell) {
          const Vec3 way = raster.middle(cell) - point;
          // Half the way there counts, so that a farther cell on the path beats a nearer one.
          const double cost = cells_[near].distance + length(way) / 2;
          if (cost >= least || lattice_->terrain().cast(point, way)) return;
          least = cost;
          const bool at_target = near == index && cells_[near].downhill == Vector3<int8_t>{};
          best = {at_target ? Vec3{} : way, cells_[near].distance};
        });
  }
  return best;
}

}  // namespace flockd
