#include "engine/sim/formations/loose_figure.h"

#include <set>

#include "engine/sim/execution/abandon.h"
#include "engine/sim/neighbours/nearby_places.h"
#include "engine/sim/safety/fence.h"
#include "engine/sim/state/model.h"

namespace flockd {
namespace {

constexpr double kLooseSpacing = 1.5, kDenseSpacing = 1.45;  // in min_distance

// The least distance from a point that has three close neighbours or more, as no point of a line
// has.
double spacingOfSolidParts(const Space& space, std::span<const Vec3> points, double close) {
  NearbyPlaces places(space, close, points.size());
  for (const Vec3& point : points) places.add(space.place(point));
  double spacing = INFINITY;
  for (uint32_t i = 0; i < points.size(); ++i) {
    stopIfAbandoned();
    std::set<uint32_t> others;
    double least = INFINITY;
    places.forEachNear(space.place(points[i]), [&](uint32_t other, Vec3 offset) {
      if (other != i && others.insert(other).second) least = std::min(least, length(offset));
    });
    if (others.size() >= 3) spacing = std::min(spacing, least);
  }
  return spacing;
}

}  // namespace

LooseFigure loosen(const Model& model, std::span<const Vec3> points, const UnsafePoints& unsafe) {
  const double distance = model.settings.safety.min_distance.value_or(0);
  Shape open{.kind = Shape::Kind::kPolygon};
  for (size_t i = 0; i < points.size(); ++i) {
    if (!unsafe.includes(i)) open.points.push_back(points[i]);
  }
  if (distance == 0 || open.points.empty()) return {};
  const double scale = kLooseSpacing * distance /
                       spacingOfSolidParts(model.space, open.points, kDenseSpacing * distance);
  if (scale == 0) return {};
  const Box bounds = boundsOf(open);
  // From its middle if there is room, or else from a side or a corner.
  for (int choice = 0; choice < 27; ++choice) {
    stopIfAbandoned();
    Vec3 center;
    for (int axis = 0, rest = choice; axis < 3; ++axis, rest /= 3)
      center[axis] = std::array{middleOf(open), bounds.min, bounds.max}[rest % 3][axis];
    const auto loose = [&](Vec3 point) { return center + (point - center) * scale; };
    const auto is_blocked = [&](Vec3 point) {
      return barrierAcross(*model.fence, model.terrain.get(), point, loose(point) - point)
          .has_value();
    };
    if (std::ranges::any_of(open.points, is_blocked)) continue;
    LooseFigure figure{{}, widened({loose(bounds.min), loose(bounds.max)}, 10 * distance)};
    for (const Vec3& point : points) figure.points.push_back(loose(point));
    return figure;
  }
  return {};
}

}  // namespace flockd
