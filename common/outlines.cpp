#include "common/outlines.h"

#include <algorithm>
#include <numbers>

#include "common/exact_math.h"
#include "common/geos.h"

namespace flockd {
namespace {

// A piece thinner than this share of what it was cut from comes from rounding.
constexpr double kSliver = 1e-6;

Shape boxShape(const Box& box) { return {.kind = Shape::Kind::kBox, .box = box}; }

double thicknessOf(const Box& box) {
  return std::min(box.max.x - box.min.x, box.max.y - box.min.y);
}

Box commonPart(const Box& a, const Box& b) {
  return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y)},
          {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y)}};
}

std::optional<std::vector<Shape>> boxWithout(Box rest, const Box& gap) {
  const double least = kSliver * thicknessOf(rest);
  if (thicknessOf(commonPart(rest, gap)) <= least) return std::nullopt;
  std::vector<Shape> pieces;
  const int along = rest.max.x - rest.min.x >= rest.max.y - rest.min.y ? 0 : 1;
  for (const int axis : {along, 1 - along}) {
    Box low = rest, high = rest;
    low.max[axis] = rest.min[axis] = std::max(rest.min[axis], gap.min[axis]);
    high.min[axis] = rest.max[axis] = std::min(rest.max[axis], gap.max[axis]);
    for (const Box& piece : {low, high}) {
      if (thicknessOf(piece) > least) pieces.push_back(boxShape(piece));
    }
  }
  return pieces;
}

Ring closedOutline(const Shape& shape) {
  constexpr int kSidesOfCircle = 64;
  Ring ring = shape.points;
  for (int side = 0; side < kSidesOfCircle && shape.kind == Shape::Kind::kBall; ++side) {
    const double angle = 2 * std::numbers::pi * side / kSidesOfCircle;
    ring.push_back(shape.center + Vec3{exact::cos(angle), exact::sin(angle)} * shape.radius);
  }
  ring.push_back(ring.front());
  return ring;
}

// A polygon has no holes, so one that has is halved across a hole.
void appendPieces(Geos& geos, const Geos::Geometry& solid, double least_area,
                  std::vector<Shape>& pieces) {
  Geos::Polygons polygons;
  geos.listPolygons(solid.get(), polygons);
  for (const GEOSGeometry* polygon : polygons) {
    if (geos.areaOf(polygon) <= least_area) continue;
    std::vector<Ring> rings = geos.ringsOf(polygon);
    if (rings.size() == 1) {
      rings[0].pop_back();
      pieces.push_back({.kind = Shape::Kind::kPolygon, .points = std::move(rings[0])});
      continue;
    }
    Box low = geos.boundsOf(polygon), high = low;
    const Box hole = boundsOf(rings[1]);
    low.max.x = high.min.x = (hole.min.x + hole.max.x) / 2;
    if (low.max.x <= hole.min.x || low.max.x >= hole.max.x)
      throw InputError("bad_value", "that cut is too narrow");
    for (const Box& half : {low, high})
      appendPieces(geos, geos.inside(polygon, half), least_area, pieces);
  }
}

}  // namespace

Shape wallBetween(Vec3 from, Vec3 to, double thickness) {
  const double half = thickness / 2;
  if (from.x == to.x || from.y == to.y) {
    const Box line = boxAround(from, to);
    return boxShape({line.min - Vec3{half, half}, line.max + Vec3{half, half}});
  }
  const Vec3 ahead = unit(to - from) * half, aside{-ahead.y, ahead.x};
  return {.kind = Shape::Kind::kPolygon,
          .points = {from - ahead - aside, to + ahead - aside, to + ahead + aside,
                     from - ahead + aside}};
}

std::optional<std::vector<Shape>> shapeWithout(const Shape& shape, const Box& gap) {
  if (shape.kind == Shape::Kind::kBox) return boxWithout(shape.box, gap);
  const Ring outline = closedOutline(shape);
  if (thicknessOf(commonPart(boundsOf(outline), gap)) <= 0) return std::nullopt;
  Geos geos;
  const Geos::Geometry solid = geos.polygonOf(outline, {});
  if (!geos.isValid(solid.get()))
    throw InputError("bad_value", "a polygon whose edges cross cannot be cut; remove it instead");
  const double least_area = kSliver * kSliver * geos.areaOf(solid.get());
  if (geos.areaOf(geos.inside(solid.get(), gap).get()) <= least_area) return std::nullopt;
  std::vector<Shape> pieces;
  appendPieces(geos, geos.without(solid.get(), gap), least_area, pieces);
  return pieces;
}

}  // namespace flockd
