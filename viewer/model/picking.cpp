#include "viewer/model/picking.h"

#include <algorithm>

namespace flockd::viewer {
namespace {

// So that a thin wall can be hit.
constexpr double kPickSlack = 3;

bool liesUnder(const Shape& shape, const Camera& camera, Pixel at) {
  const Box box = boundsOf(shape);
  const Vec3 point = camera.unproject(at, middleOf(box));
  const double scale = camera.project(middleOf(box)).scale;
  if (scale == 0) return false;
  switch (shape.kind) {
    case Shape::Kind::kBall:
      return length(point - shape.center) <= shape.radius + kPickSlack / scale;
    case Shape::Kind::kBox: return length(point - closestPoint(box, point)) <= kPickSlack / scale;
    case Shape::Kind::kPolygon:
      return polygonContains(shape.points, point) ||
             distanceToOutline(shape.points, point) <= kPickSlack / scale;
  }
  return false;
}

}  // namespace

const Mark* pickMark(std::span<const Mark> marks, Pixel at, float reach) {
  const auto distance = [at](const Mark& mark) { return length(mark.at - at); };
  const auto nearest = std::ranges::min_element(marks, {}, distance);
  return nearest != marks.end() && distance(*nearest) <= reach ? &*nearest : nullptr;
}

const SceneThing* pickThing(std::span<const SceneThing> things, const Camera& camera, Pixel at) {
  const auto found = std::find_if(things.rbegin(), things.rend(), [&](const SceneThing& thing) {
    return liesUnder(thing.shape, camera, at);
  });
  return found == things.rend() ? nullptr : &*found;
}

}  // namespace flockd::viewer
