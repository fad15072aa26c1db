#include "engine/sim/terrain/terrain.h"

#include <algorithm>
#include <utility>

#include "common/geometry.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/execution/random_streams.h"
#include "engine/sim/terrain/arena.h"

namespace flockd {
namespace {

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
        solids.push_back({Solid::Kind::kBox, Solid::kOfMap, box});
      }
      solids[run.solid].bounds.max = box.max;
      ++run.next_row;
    }
    stopIfAbandoned();
  }
}

std::vector<Solid> solidsOf(const Space& space, std::span<const Shape> shapes, const FloorMap* map,
                            const std::optional<Shape>& arena, double coat,
                            const std::optional<Shape>& fence = {}) {
  std::vector<Solid> solids;
  const double longest = longestSide(space.size()) / kEdgePiecesPerSide;
  if (arena)
    appendArenaWalls(*arena, coat, longest, 2 * length(space.size()), space.dimensions(), solids);
  if (fence) appendArenaWalls(*fence, coat, longest, 2 * coat, space.dimensions(), solids);
  for (const Shape& shape : shapes) appendSolids(shape, coat, longest, solids);
  if (map != nullptr) appendWalls(*map, coat, solids);
  return solids;
}

// Agents may stand on a box or a round fence, so the wall is a little farther out.
Shape builtFence(Shape fence, const Space& space, double coat) {
  const Box world{{}, space.size()};
  fence.box =
      widened({closestPoint(world, fence.box.min), closestPoint(world, fence.box.max)}, 4 * coat);
  fence.radius = 1.0002 * fence.radius + 4 * coat;
  return builtArena(fence, space.dimensions());
}

}  // namespace

Terrain::Terrain(const Space& space, std::vector<Shape> shapes, std::shared_ptr<const FloorMap> map,
                 const std::optional<Shape>& arena, double sight, const std::optional<Shape>& fence)
    : shapes_(std::move(shapes)),
      map_(std::move(map)),
      arena_(arena ? std::optional(builtArena(*arena, space.dimensions())) : std::nullopt),
      coat_(std::min(longestSide(space.size()) * 0x1p-22, shortestSide(space.size()) * 1e-3)),
      sight_(sight),
      fence_(fence ? std::optional(builtFence(*fence, space, coat_)) : std::nullopt),
      // With such cells, one of them lists all that a line of sight can meet.
      index_(space, solidsOf(space, shapes_, map_.get(), arena_, coat_, fence_),
             sight / (2 * kMarginCells)) {
  if (sight > 0) occluders_.emplace(index_);
}

bool Terrain::append(const Shape& shape) {
  if (occluders_) return false;
  Shape kept = shape;  // its points stay where they are when it is moved
  if (!index_.append(solidsOf(space(), {&kept, 1}, nullptr, {}, coat_))) return false;
  try {
    shapes_.push_back(std::move(kept));
  } catch (...) {
    index_.undoAppend();
    throw;
  }
  return true;
}

void Terrain::undoAppend() {
  index_.undoAppend();
  shapes_.pop_back();
}

// Each loop is short and its rounds independent, so that their cache misses overlap.
void Terrain::listNear(const Agents& agents, size_t first, std::span<float> clearances,
                       double distance, std::vector<uint32_t>& near) const {
  const size_t count = clearances.size();
  const Raster raster = index_.raster();  // a copy stays in registers
  const uint32_t *x = &agents.position[0][first], *y = &agents.position[1][first];
  struct Suspect {
    uint32_t agent, cell;
  };
  std::array<Suspect, kMostListed> all;  // NOLINT(*-member-init): set up to `next`
  Suspect* next = all.data();
  const auto list = [&](auto z) {
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t cell = raster.indexAt({x[i], y[i], z(i)});
      *next = {i, cell};
      next += index_.clearanceOf(cell) <= distance ? 1 : 0;
    }
  };
  if (agents.hasDepth()) {
    list([z = &agents.position[2][first]](size_t i) { return z[i]; });
  } else {
    list([](size_t) { return 0U; });
  }
  const std::span suspects(all.data(), next);
  for (const Suspect& suspect : suspects) index_.prefetch(suspect.cell);

  near.resize(suspects.size());
  size_t kept = 0;
  for (const auto [agent, cell] : suspects) {
    const Vec3 point = raster.space().point(agents.placeOf(first + agent));
    near[kept] = agent;
    clearances[agent] = index_.clearanceAt(cell, point, distance);
    kept += clearances[agent] < INFINITY ? 1 : 0;
  }
  near.resize(kept);
}

std::optional<Vec3> Terrain::exitFrom(Vec3 point) const {
  std::optional<Vec3> exit;
  index_.forEachNearPoint(point, [&](const Solid& solid, Vec3 shift) {
    if (!exit && solid.contains(point - shift))
      exit = solid.exitFrom(point - shift, coat_, space().dimensions());
  });
  return exit;
}

std::optional<Vec3> Terrain::nearestSurface(Vec3 point, double distance) const {
  std::optional<Vec3> nearest;
  double least = distance * distance;
  const Raster& raster = index_.raster();
  const double beyond_margin = std::max(distance - shortestSide(index_.margin()), 0.0);
  const auto search = [&](uint32_t index, const Raster::Cell& cell) {
    const Vec3 inside = point - raster.shiftOf(cell);
    index_.forEachNear(index, [&](const Solid& solid) {
      if (gapBetween(solid.bounds, {inside, inside}) > distance) return;
      const std::optional<Vec3> closest = solid.closestTo(inside);
      if (!closest || dot(*closest - inside, *closest - inside) >= least) return;
      nearest = *closest - inside;
      least = dot(*nearest, *nearest);
    });
  };
  raster.forEachIn(raster.span(widened({point, point}, beyond_margin)), search);
  return nearest;
}

// The points are Roberts' sequence, which is as even as a grid but has no rows to miss a thin wall.
double Terrain::freeShareOf(const Shape& shape) const {
  constexpr int kPoints = 16'384;
  constexpr Vec3 kStride{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  const Box bounds = boundsOf(shape);
  bool has_walls = false;
  forEachSolidIn(bounds, [&](const Solid& /*solid*/, Vec3 /*shift*/) { has_walls = true; });
  double inside = 0, free = 0;
  for (int number = 1; number <= kPoints && has_walls; ++number) {
    Vec3 point;
    for (int axis = 0; axis < space().dimensions(); ++axis) {
      const double turns = number * kStride[axis], side = bounds.max[axis] - bounds.min[axis];
      point[axis] = bounds.min[axis] + side * (turns - std::floor(turns));
    }
    if (!flockd::contains(shape, point)) continue;
    ++inside;
    free += contains(point) ? 0 : 1;
  }
  stopIfAbandoned();
  return free > 0 ? free / inside : 1;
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
