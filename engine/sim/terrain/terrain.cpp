#include "engine/sim/terrain/terrain.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/sim/chance.h"
#include "engine/sim/geometry.h"

namespace flockd {
namespace {

constexpr double kMostFiled = 16e6;

// Each run of wall cells is a box, or makes the equal run above it taller.
void appendWalls(const FloorMap& map, double coat, std::vector<Solid>& solids) {
  struct Run {
    size_t end = 0, next_row = 0, solid = 0;
  };
  const size_t width = map.rows.front().size();
  std::vector<Run> above(width);
  for (size_t y = 0; y < map.rows.size(); ++y) {
    for (size_t x = 0; x < width; ++x) {
      const size_t begin = x;
      while (x < width && map.isWall(x, y)) ++x;
      if (x == begin) continue;
      const auto corner = [&](size_t column, size_t row) {
        return Vector3<size_t>{column, row}.as<double>() * map.cell_size;
      };
      const Box box = widened({corner(begin, y), corner(x, y + 1)}, coat);
      Run& run = above[begin];
      if (run.end != x || run.next_row != y) {
        run = {x, y, solids.size()};
        solids.push_back({Solid::Kind::kBox, box});
      }
      solids[run.solid].bounds.max = box.max;
      ++run.next_row;
    }
  }
}

// On a torus, what sticks out of one edge comes in at the other.
void appendImages(const Space& space, std::vector<Solid>& solids) {
  const Box world{{}, space.size()};
  for (int axis = 0; axis < space.dimensions(); ++axis) {
    for (size_t i = 0, count = solids.size(); i < count; ++i) {
      for (const int side : {-1, 1}) {
        Vec3 shift;
        shift[axis] = side * space.size()[axis];
        const Solid image = solids[i].shifted(shift);
        if (image.bounds.max[axis] >= 0 && image.bounds.min[axis] <= world.max[axis])
          solids.push_back(image);
      }
    }
  }
}

std::vector<Solid> solidsOf(const Space& space, const std::vector<Shape>& shapes,
                            const FloorMap* map, double coat) {
  std::vector<Solid> solids;
  for (const Shape& shape : shapes)
    appendSolids(shape, coat, longestSide(space.size()) / 32, solids);
  if (map != nullptr) appendWalls(*map, coat, solids);
  if (space.wraps()) appendImages(space, solids);
  std::erase_if(solids, [&](const Solid& solid) {
    return !overlap(solid.bounds, {{}, space.size()});
  });
  return solids;
}

std::array<Raster::Cell, 2> cellsUnder(const Raster& raster, const Solid& solid) {
  auto span = raster.span(solid.bounds);
  for (int axis = 0; axis < 3; ++axis) {
    for (Raster::Cell& end : span) end[axis] = std::clamp(end[axis], 0, raster.counts()[axis] - 1);
  }
  return span;
}

// Fine enough for few solids in a cell, and coarse enough that large ones do not fill the memory.
Raster rasterFor(const Space& space, const std::vector<Solid>& solids) {
  for (double cells = std::clamp(512 * static_cast<double>(solids.size()), 0x1p12, 0x1p19);;
       cells /= 4) {
    const Raster raster = Raster::ofAbout(space, cells);
    double filed = 0;
    for (const Solid& solid : solids) {
      const auto [low, high] = cellsUnder(raster, solid);
      filed += (high[0] - low[0] + 1) * (high[1] - low[1] + 1) * (high[2] - low[2] + 1);
    }
    if (filed <= kMostFiled || cells < 16) return raster;
  }
}

}  // namespace

Terrain::Terrain(const Space& space, std::vector<Shape> shapes, std::shared_ptr<const FloorMap> map)
    : shapes_(std::move(shapes)),
      map_(std::move(map)),
      coat_(std::min(longestSide(space.size()) * 0x1p-22, shortestSide(space.size()) * 1e-3)),
      solids_(solidsOf(space, shapes_, map_.get(), coat_)),
      raster_(rasterFor(space, solids_)),
      shortest_cell_side_(shortestSide(raster_.cellSize())) {
  fileSolids();
  measureClearance();
}

void Terrain::fileSolids() {
  starts_.assign(raster_.size() + 1, 0);
  for (const Solid& solid : solids_) {
    raster_.forEachIn(cellsUnder(raster_, solid), [&](uint32_t cell, auto) { ++starts_[cell]; });
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  filed_.resize(starts_.back());
  for (uint32_t i = 0; i < solids_.size(); ++i) {
    raster_.forEachIn(cellsUnder(raster_, solids_[i]),
                      [&](uint32_t cell, auto) { filed_[--starts_[cell]] = i; });
  }
}

void Terrain::measureClearance() {
  clearance_.assign(raster_.size(), UINT8_MAX);
  std::vector<uint32_t> queue;
  const auto reach = [&](uint32_t cell, int steps) {
    if (clearance_[cell] <= steps) return;
    clearance_[cell] = steps;
    queue.push_back(cell);
  };
  for (uint32_t cell = 0; cell < raster_.size(); ++cell) {
    if (starts_[cell] < starts_[cell + 1]) reach(cell, 0);
  }
  for (size_t head = 0; head < queue.size();) {
    const uint32_t from = queue[head++];
    raster_.forEachIn(raster_.around(raster_.cell(from), 1),
                      [&](uint32_t to, auto) { reach(to, clearance_[from] + 1); });
  }
}

void Terrain::listNear(const Agents& agents, size_t first, size_t count, double distance,
                       std::vector<uint32_t>& near) const {
  const int steps = static_cast<int>(std::min(distance / shortest_cell_side_ + 1, 255.0));
  const Raster raster = raster_;  // a copy stays in registers
  const uint8_t* clearance = clearance_.data();
  const uint32_t *x = &agents.position[0][first], *y = &agents.position[1][first];
  near.resize(count);
  uint32_t* next = near.data();
  const auto list = [&](auto z) {
    for (size_t i = 0; i < count; ++i) {
      *next = i;
      next += clearance[raster.indexAt({x[i], y[i], z(i)})] <= steps ? 1 : 0;
    }
  };
  if (agents.hasDepth()) {
    list([z = &agents.position[2][first]](size_t i) { return z[i]; });
  } else {
    list([](size_t) { return 0U; });
  }
  near.resize(next - near.data());
}

// Calls visit(solid, shift), perhaps more than once, for each solid that the box may touch when
// that shift is taken from it.
void Terrain::forEachSolid(const Box& box, auto visit) const {
  raster_.forEachIn(raster_.span(box), [&](uint32_t index, const Raster::Cell& cell) {
    if (clearance_[index] > 0) return;  // this table is in the cache, and starts_ is not
    for (uint32_t at = starts_[index]; at < starts_[index + 1]; ++at)
      visit(solids_[filed_[at]], raster_.shiftOf(cell));
  });
}

std::optional<Vec3> Terrain::exitFrom(Vec3 point) const {
  std::optional<Vec3> exit;
  forEachSolid({point, point}, [&](const Solid& solid, Vec3 shift) {
    if (!exit && solid.contains(point - shift))
      exit = solid.exitFrom(point - shift, coat_, space().dimensions());
  });
  return exit;
}

std::optional<Hit> Terrain::cast(Vec3 from, Vec3 move) const {
  std::optional<Hit> first;
  const auto search = [&](Vec3 start, Vec3 stride, Vec3 origin) {
    const Solid* last = nullptr;
    Vec3 last_shift;
    forEachSolid(boxAround(start, start + stride), [&](const Solid& solid, Vec3 shift) {
      if (&solid == std::exchange(last, &solid) && shift == last_shift) return;  // it spans cells
      last_shift = shift;
      const std::optional<Hit> hit = solid.cast(origin - shift, move);
      if (hit && (!first || hit->share < first->share)) first = hit;
    });
  };
  const double longest = std::max({std::abs(move.x), std::abs(move.y), std::abs(move.z)});
  if (longest <= std::min(3 * shortest_cell_side_, shortestSide(space().size()) / 2)) {
    search(from, move, from);
    return first;
  }
  // A long move is searched piece by piece, each taken back into the world.
  const int pieces = 1 + static_cast<int>(std::min(longest / shortest_cell_side_, 1e6));
  const Vec3 stride = move / pieces;
  for (int piece = 0; piece < pieces && !(first && first->share * pieces <= piece); ++piece) {
    const Vec3 start = from + stride * piece, inside = space().imageNear(start, space().size() / 2);
    search(inside, stride, from + (inside - start));
  }
  return first;
}

std::optional<Vec3> Terrain::nearestSurface(Vec3 point, double distance) const {
  std::optional<Vec3> nearest;
  double least = distance * distance;
  forEachSolid(widened({point, point}, distance), [&](const Solid& solid, Vec3 shift) {
    const std::optional<Vec3> closest = solid.closestTo(point - shift);
    if (!closest) return;
    const Vec3 way = *closest - (point - shift);
    if (dot(way, way) >= least) return;
    least = dot(way, way);
    nearest = way;
  });
  return nearest;
}

std::optional<Place> Terrain::freePlaceNear(Vec3 point) const {
  constexpr int kTries = 20'000;
  Random random = randomFor(0, Purpose::kParting, 0, 0);
  const double widest = length(space().size());
  Vec3 tried = exitFrom(point).value_or(point);
  double radius = std::max(length(tried - point), coat_);
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const Place place = space().place(tried);
    if (!contains(space().point(place))) return place;
    radius = std::min(radius * 1.03, widest);
    tried = point + randomInUnitBall(random, space().dimensions()) * radius;
  }
  return std::nullopt;
}

}  // namespace flockd
