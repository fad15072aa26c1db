#include "engine/sim/terrain/path_field.h"

#include <algorithm>

#include "engine/sim/terrain/body_width.h"

namespace flockd {
namespace {

// Of the radius of paths: a body that is pressed against a wall is still so deep in a clearing.
constexpr double kLeastDepth = 0.98 * kTightestRadius / kRouteRadius;
constexpr size_t kMostCandidates = 2048;

// The direction for a body at an offset from a free cell's middle, if the cell's clearing alone
// shows one: downhill, or else to where that leads from the middle.
std::optional<Vec3> wayInClearing(const Lattice& lattice, uint32_t index, Vec3 offset, Vec3 ahead) {
  const Clearing* clearing = lattice.clearingOf(index);
  if (clearing == nullptr) return std::nullopt;
  const double radius = lattice.plan().radius, depth = clearing->depthOf(offset);
  if (depth < kLeastDepth * radius) return std::nullopt;
  if (clearing->depthOf(offset + ahead) >= std::min(depth, radius)) return ahead;
  if (clearing->depthOf(ahead * 2) >= radius) return ahead * 2 - offset;
  return std::nullopt;
}

}  // namespace

// Beside a wall the cell's own direction may belong to the far side, or lead into the wall.
std::optional<Bearing> PathField::bearingNearWalls(const Place& place, uint32_t index) const {
  const Space& space = lattice_.space();
  const auto by_clearing = [&](uint32_t cell) -> std::optional<Bearing> {
    if (cells_[cell].cost == INFINITY) return std::nullopt;
    const Vec3 ahead =
        cells_[cell].downhill.as<double>() * (lattice_.diagonalOf(cell) * (0.5 / kUnit));
    const auto way =
        wayInClearing(lattice_, cell, space.offset(lattice_[cell].middle, place), ahead);
    return way ? std::optional(Bearing{*way, cell}) : std::nullopt;
  };
  if (const auto bearing = by_clearing(index)) return bearing;
  const Vec3 point = space.point(place);
  const double radius = lattice_.plan().radius, diagonal = lattice_.diagonalOf(index);
  if (lattice_.isFree(index)) {
    const Vec3 offset = space.offset(lattice_[index].middle, place);
    const Vec3 ahead = downhillOf(index) * (diagonal / 2);
    const bool has_room = lattice_.hasRoomAt(index, offset);
    if ((has_room || lattice_.walls().letThrough(point, -offset, radius)) &&
        ((has_room && lattice_.hasRoomAt(index, offset + ahead)) ||
         lattice_.walls().letThrough(point, ahead, radius)))
      return bearingOf(index);
  } else if (lattice_.plan().sight > 0) {
    // The middle is in a wall, or too near one. Mostly a cell beside it sees the place.
    std::optional<Bearing> best;
    for (int side = 0; side < 4; ++side) {
      Vec3 beside = point;
      beside[side / 2] += lattice_.sidesOf(index)[side / 2] * (side % 2 * 2 - 1);
      const uint32_t cell = lattice_.cellAt(space.place(beside));
      if (best && cells_[cell].cost >= cells_[best->cell].cost) continue;
      if (const auto bearing = by_clearing(cell)) best = bearing;
    }
    if (best) return best;
  }
  for (const double diagonals : {0.75, 2.0, 4.0}) {
    if (const auto bearing = bearingByLooking(point, diagonals * diagonal + radius)) return bearing;
  }
  return std::nullopt;
}

// Heads for the best cell nearby that the body can walk straight to.
std::optional<Bearing> PathField::bearingByLooking(Vec3 point, double reach) const {
  struct Candidate {
    double cost;
    Bearing bearing;
  };
  thread_local std::vector<Candidate> candidates;
  candidates.clear();
  lattice_.forEachFreeIn(widened({point, point}, reach), [&](uint32_t index, Vec3 middle) {
    // Half the way there counts, so that a farther cell on the path beats a nearer one.
    if (cells_[index].cost < INFINITY)
      candidates.push_back(
          {cells_[index].cost + length(middle - point) / 2, {middle - point, index}});
  });
  // A long, narrow gap in 3-D has countless fine cells. An even sample of them shows the way too.
  if (const size_t stride = 1 + candidates.size() / kMostCandidates; stride > 1) {
    for (size_t i = 0; i < candidates.size() / stride; ++i) candidates[i] = candidates[i * stride];
    candidates.resize(candidates.size() / stride);
  }
  while (!candidates.empty()) {
    const auto best = std::ranges::min_element(candidates, {}, &Candidate::cost);
    const auto [way, index] = best->bearing;
    if (lattice_.walls().letThrough(point, way, lattice_.plan().radius))
      return cells_[index].downhill == Vector3<int8_t>{} ? bearingOf(index) : best->bearing;
    *best = candidates.back();
    candidates.pop_back();
  }
  return std::nullopt;
}

}  // namespace flockd
