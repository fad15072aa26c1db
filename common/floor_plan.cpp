#include "common/floor_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

#include "common/geos.h"
#include "common/space.h"
#include "common/text.h"
#include "common/wkt_text.h"

namespace flockd {
namespace {

constexpr double kLargestCoordinate = 1e9, kShortestSide = 1e-6;

// GEOS takes time for each pair of edges whose boxes overlap, and memory for each crossing.
constexpr size_t kMostEdgePairs = 20'000'000;

// A wall with more points is cut up, since finding out whether a place is inside visits them all.
constexpr int kMostWallPoints = 256, kMostCuts = 64;

void appendEdges(const Ring& ring, std::vector<Edge>& edges) {
  for (size_t i = 0; i < ring.size(); ++i) {
    const Vec3 point = ring[i];
    if (!(std::abs(point.x) <= kLargestCoordinate && std::abs(point.y) <= kLargestCoordinate)) {
      throw badFloorPlan(
          fmt::format("the point [{}, {}] is out of range; coordinates must be from -1e9 to 1e9",
                      point.x, point.y));
    }
    if (i > 0) edges.push_back({ring[i - 1], point});
  }
}

void requireSimpleEnough(Geos& geos, std::vector<Edge> edges) {
  size_t pairs = 0, crossings = 0;
  geos.forEachWithNear(edges, [&](const Edge& edge, const std::vector<const Edge*>& near) {
    pairs += near.size();
    for (const Edge* other : near)
      crossings += edge.separates(*other) && other->separates(edge) ? 1 : 0;
    if (crossings > kMostPlanPoints)
      throw InputError("limit", fmt::format("edges cross at over {} places", kMostPlanPoints));
    if (pairs > kMostEdgePairs)
      throw InputError("limit", "too many long, slanted edges lie close together");
  });
}

Geos::Geometry walkableArea(Geos& geos, std::string_view wkt) {
  std::vector<Geos::Geometry> geometries;
  Geos::Polygons polygons;
  for (const std::string& text : splitWkt(wkt, kMostPlanPoints)) {
    const size_t before = polygons.size();
    if (!geos.listPolygons(geometries.emplace_back(geos.parse(text)).get(), polygons))
      throw badFloorPlan("it has points or lines; the walkable area must be polygons alone");
    if (polygons.size() == before) throw badFloorPlan("'" + excerpt(text) + "' is empty");
  }
  if (polygons.empty()) throw badFloorPlan("it is empty; give the walkable area as a POLYGON");
  std::vector<Edge> edges;
  for (const GEOSGeometry* polygon : polygons) {
    for (const Ring& ring : geos.ringsOf(polygon)) appendEdges(ring, edges);
  }
  requireSimpleEnough(geos, std::move(edges));
  for (const GEOSGeometry* polygon : polygons) geos.requireValid(polygon);
  return geos.unionOf(polygons);
}

// Corners are rounded to places of the world, which hides the last bits of those that GEOS
// computes.
void appendWall(const Ring& outline, FloorPlan& plan) {
  const Space space(plan.size, false);
  Shape wall{.kind = Shape::Kind::kPolygon};
  for (const Vec3& point : outline)
    wall.points.push_back(space.point(space.place(point - plan.origin)));
  wall.points.erase(std::unique(wall.points.begin(), wall.points.end()), wall.points.end());
  wall.points.pop_back();
  if (wall.points.size() >= 3) plan.walls.push_back(std::move(wall));
}

// Moves the holes that lie in a polygon to a list of their own.
Holes takeThoseIn(Geos& geos, const GEOSGeometry* polygon, Holes& holes) {
  const Box bounds = geos.boundsOf(polygon);
  const auto is_outside = [&](const Ring* hole) {
    const Vec3 point = ((*hole)[0] + (*hole)[1]) / 2;  // a corner may touch the outline
    return point.x < bounds.min.x || point.x > bounds.max.x || point.y < bounds.min.y ||
           point.y > bounds.max.y || !geos.contains(polygon, point);
  };
  const auto first = std::stable_partition(holes.begin(), holes.end(), is_outside);
  Holes taken(first, holes.end());
  holes.erase(first, holes.end());
  return taken;
}

void appendWalls(Geos& geos, const Geos::Geometry& solid, Holes more_holes, int cuts,
                 FloorPlan& plan);

// GEOS sees only the holes that the cut meets, or each hole would take its time at every cut.
void appendHalves(Geos& geos, const Ring& outline, const Holes& holes, int cuts, FloorPlan& plan) {
  Box low = boundsOf(outline), high = low;
  const int axis = low.max.x - low.min.x > low.max.y - low.min.y ? 0 : 1;
  const double cut = low.max[axis] = high.min[axis] = (low.min[axis] + high.max[axis]) / 2;
  if (cut == low.min[axis] || cut == high.max[axis]) return;  // a speck
  Holes below, met, above;
  for (const Ring* hole : holes) {
    const Box bounds = boundsOf(*hole);
    (bounds.max[axis] < cut ? below : bounds.min[axis] > cut ? above : met).push_back(hole);
  }
  const Geos::Geometry polygon = geos.polygonOf(outline, met);
  appendWalls(geos, geos.inside(polygon.get(), low), std::move(below), cuts + 1, plan);
  appendWalls(geos, geos.inside(polygon.get(), high), std::move(above), cuts + 1, plan);
}

// Halves each polygon until its pieces have no holes and few points.
void appendWalls(Geos& geos, const Geos::Geometry& solid, Holes more_holes, int cuts,
                 FloorPlan& plan) {
  Geos::Polygons polygons;
  geos.listPolygons(solid.get(), polygons);
  for (const GEOSGeometry* polygon : polygons) {
    const std::vector<Ring> rings = geos.ringsOf(polygon);
    Holes holes = polygon == polygons.back() ? std::exchange(more_holes, {})
                                             : takeThoseIn(geos, polygon, more_holes);
    for (size_t i = 1; i < rings.size(); ++i) holes.push_back(&rings[i]);
    if ((holes.empty() && rings[0].size() <= kMostWallPoints) || cuts == kMostCuts) {
      appendWall(rings[0], plan);
    } else {
      appendHalves(geos, rings[0], holes, cuts, plan);
    }
  }
}

FloorPlan planOf(std::string_view wkt) {
  Geos geos;
  const Geos::Geometry area = walkableArea(geos, withoutByteOrderMark(wkt));
  const Box bounds = geos.boundsOf(area.get());
  FloorPlan plan{std::string(wkt), bounds.min + Vec3{}, bounds.max - bounds.min};
  const auto [shorter, longer] = std::minmax(plan.size.x, plan.size.y);
  if (shorter < kShortestSide || longer > kLargestCoordinate) {
    throw badFloorPlan(fmt::format("it measures {} by {}; each side must be from 1e-6 to 1e9",
                                   plan.size.x, plan.size.y));
  }
  appendWalls(geos, geos.outside(area.get(), bounds), {}, 0, plan);
  return plan;
}

}  // namespace

// A scenario is read again for every check, trial and change, so the last plan is kept.
FloorPlan parseFloorPlan(std::string_view wkt) {
  static std::mutex mutex;
  static std::optional<FloorPlan> last;
  const std::scoped_lock lock(mutex);
  if (!last || last->wkt != wkt) last = planOf(wkt);
  return *last;
}

}  // namespace flockd
