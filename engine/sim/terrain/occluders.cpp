#include "engine/sim/terrain/occluders.h"

#include <algorithm>

#include "common/geometry.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

// A line that passes through a box crosses a diagonal. One that only grazes a ball may get by.
void forEachSegmentOf(const Solid& solid, auto visit) {
  const auto [low, high] = solid.bounds;
  const Vec3 middle = (low + high) / 2;
  if (solid.kind == Solid::Kind::kEdge) {
    visit(solid.a, solid.b);
  } else if (solid.kind == Solid::Kind::kBox) {
    visit(low, high);
    visit({low.x, high.y}, {high.x, low.y});
  } else if (solid.kind == Solid::Kind::kBall) {
    const double slant = solid.radius * std::sqrt(0.5);
    for (const Vec3 arm :
         {Vec3{solid.radius, 0}, Vec3{0, solid.radius}, Vec3{slant, slant}, Vec3{slant, -slant}})
      visit(middle - arm, middle + arm);
  }
}

}  // namespace

uint64_t Occluders::bytesFor(uint64_t walls, Vec3 world, double sight) {
  const double cells = std::min(
      {4 * world.x / sight * world.y / sight, 1024 + 64.0 * static_cast<double>(walls), 0x1p20});
  return (static_cast<uint64_t>(cells) + 4 * walls) * (sizeof(Cell) + sizeof(Group));
}

Occluders::Occluders(const SolidIndex& index) : raster_(index.raster()), cells_(raster_.size()) {
  const Space& space = raster_.space();
  for (int axis = 0; axis < 2; ++axis)
    pieces_per_fraction_[axis] =
        static_cast<float>(space.quantum()[axis] / 2 / index.margin()[axis]);
  const double reach = length(raster_.cellSize() / 2 + filingMargin(raster_));
  for (uint32_t at = 0; at < cells_.size(); ++at) {
    stopIfAbandoned();
    const Place place = space.place(raster_.middle(raster_.cell(at)));
    const Vec3 middle = space.point(place);
    const auto begin = static_cast<uint32_t>(groups_.size());
    size_t count = 0;
    const auto add = [&](Vec3 from, Vec3 to) {
      const Vec3 nearest = closestOnSegment(from, to, middle) - middle;
      if (nearest.x * nearest.x + nearest.y * nearest.y > reach * reach) return;
      // Far ends would cost a float its precision.
      const Vec3 start = nearest + limited(from - middle - nearest, 2 * reach);
      const Vec3 end = nearest + limited(to - middle - nearest, 2 * reach);
      const size_t i = count++ % Group::kSize;
      Group& group = i == 0 ? groups_.emplace_back() : groups_.back();
      group.x[i] = static_cast<float>(start.x);
      group.y[i] = static_cast<float>(start.y);
      group.dx[i] = static_cast<float>(end.x - start.x);
      group.dy[i] = static_cast<float>(end.y - start.y);
    };
    index.forEachNear(at, [&](const Solid& solid) { forEachSegmentOf(solid, add); });
    cells_[at] = {place[0], place[1], begin, static_cast<uint32_t>(groups_.size())};
  }
}

}  // namespace flockd
