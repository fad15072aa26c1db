#pragma once

#define GEOS_USE_ONLY_R_API
#include <fmt/core.h>
#include <geos_c.h>

#include <algorithm>
#include <memory>

#include "common/geometry.h"
#include "common/shape.h"
#include "common/wkt_text.h"

namespace flockd {

using Ring = std::vector<Vec3>;  // its first point is also its last
using Holes = std::vector<const Ring*>;

struct Edge {
  Vec3 from, to;

  bool separates(const Edge& other) const {
    return cross(to - from, other.from - from).z * cross(to - from, other.to - from).z < 0;
  }
};

// The calls of the GEOS library. Each throws InputError where GEOS fails.
class Geos {
 public:
  struct Deleter {
    GEOSContextHandle_t context;
    void operator()(GEOSGeometry* geometry) const { GEOSGeom_destroy_r(context, geometry); }
  };
  using Geometry = std::unique_ptr<GEOSGeometry, Deleter>;
  using Polygons = std::vector<const GEOSGeometry*>;

  Geos() {
    const auto keep = [](const char* message, void* to) {
      *static_cast<std::string*>(to) = message;
    };
    GEOSContext_setErrorMessageHandler_r(context_, keep, &error_);
  }
  Geos(const Geos&) = delete;
  Geos& operator=(const Geos&) = delete;
  ~Geos() { GEOS_finish_r(context_); }

  Geometry parse(const std::string& text) {
    GEOSWKTReader* reader = GEOSWKTReader_create_r(context_);
    GEOSGeometry* geometry = GEOSWKTReader_read_r(context_, reader, text.c_str());
    GEOSWKTReader_destroy_r(context_, reader);
    return owned(geometry);
  }

  // Returns false if the geometry also has points or lines.
  bool listPolygons(const GEOSGeometry* geometry, Polygons& polygons) const {
    const int type = GEOSGeomTypeId_r(context_, geometry);
    if (GEOSisEmpty_r(context_, geometry) != 0) return true;
    if (type == GEOS_POLYGON) polygons.push_back(geometry);
    if (type != GEOS_MULTIPOLYGON && type != GEOS_GEOMETRYCOLLECTION) return type == GEOS_POLYGON;
    bool has_only_polygons = true;
    for (int i = 0; i < GEOSGetNumGeometries_r(context_, geometry); ++i)
      has_only_polygons &= listPolygons(GEOSGetGeometryN_r(context_, geometry, i), polygons);
    return has_only_polygons;
  }

  // The outline, and then the holes.
  std::vector<Ring> ringsOf(const GEOSGeometry* polygon) const {
    std::vector<Ring> rings{pointsOf(GEOSGetExteriorRing_r(context_, polygon))};
    for (int i = 0; i < GEOSGetNumInteriorRings_r(context_, polygon); ++i)
      rings.push_back(pointsOf(GEOSGetInteriorRingN_r(context_, polygon, i)));
    return rings;
  }

  Box boundsOf(const GEOSGeometry* geometry) const {
    Box box;
    GEOSGeom_getExtent_r(context_, geometry, &box.min.x, &box.min.y, &box.max.x, &box.max.y);
    return box;
  }

  bool contains(const GEOSGeometry* polygon, Vec3 point) const {
    const Geometry probe = owned(GEOSGeom_createPointFromXY_r(context_, point.x, point.y));
    double distance = 0;  // which takes less time than GEOSContains
    return GEOSDistance_r(context_, polygon, probe.get(), &distance) == 1 && distance == 0;
  }

  double areaOf(const GEOSGeometry* geometry) const {
    double area = 0;
    GEOSArea_r(context_, geometry, &area);
    return area;
  }

  bool isValid(const GEOSGeometry* geometry) const {
    return GEOSisValid_r(context_, geometry) == 1;
  }

  void requireValid(const GEOSGeometry* polygon) const {
    char* reason = nullptr;
    GEOSGeometry* place = nullptr;
    const char verdict = GEOSisValidDetail_r(context_, polygon, 0, &reason, &place);
    if (verdict == 1) return;
    if (verdict != 0) throw failure();
    std::string fault = reason;
    GEOSFree_r(context_, reason);
    if (fault.ends_with("Self-intersection"))
      fault = "its edges cross or touch (self-intersection)";
    const Vec3 at = pointsOf(owned(place).get()).at(0);
    throw badFloorPlan(
        fmt::format("a polygon is not valid at [{:.12g}, {:.12g}]: {}", at.x, at.y, fault));
  }

  // Calls visit(edge, others) with the later edges whose boxes overlap that of each edge.
  void forEachWithNear(std::vector<Edge>& edges, auto visit) {
    const auto destroy = [this](GEOSSTRtree* tree) { GEOSSTRtree_destroy_r(context_, tree); };
    std::vector<Geometry> boxes;
    const std::unique_ptr<GEOSSTRtree, decltype(destroy)> tree(GEOSSTRtree_create_r(context_, 10),
                                                               destroy);
    for (Edge& edge : edges) {
      boxes.push_back(rectangle({edge.from, edge.to}));
      GEOSSTRtree_insert_r(context_, tree.get(), boxes.back().get(), &edge);
    }
    using Edges = std::vector<const Edge*>;
    const auto keep = [](void* edge, void* list) {
      static_cast<Edges*>(list)->push_back(static_cast<const Edge*>(edge));
    };
    for (size_t i = 0; i < edges.size(); ++i) {
      Edges near;
      GEOSSTRtree_query_r(context_, tree.get(), boxes[i].get(), keep, &near);
      std::erase_if(near, [&](const Edge* other) { return other <= &edges[i]; });
      visit(edges[i], near);
    }
  }

  Geometry unionOf(const Polygons& polygons) {
    std::vector<GEOSGeometry*> copies;
    for (const GEOSGeometry* polygon : polygons)
      copies.push_back(GEOSGeom_clone_r(context_, polygon));
    Geometry all = owned(
        GEOSGeom_createCollection_r(context_, GEOS_MULTIPOLYGON, copies.data(), copies.size()));
    // Polygons that are apart are their own union, and that is far quicker to find out.
    if (isValid(all.get())) return all;
    return owned(GEOSUnaryUnion_r(context_, all.get()));
  }

  Geometry polygonOf(const Ring& outline, const Holes& holes) {
    const auto ring_of = [&](const Ring& ring) {
      return GEOSGeom_createLinearRing_r(
          context_, GEOSCoordSeq_copyFromBuffer_r(context_, &ring[0].x, ring.size(), 1, 0));
    };
    std::vector<GEOSGeometry*> rings;
    for (const Ring* hole : holes) rings.push_back(ring_of(*hole));
    return owned(GEOSGeom_createPolygon_r(context_, ring_of(outline), rings.data(), rings.size()));
  }

  // The parts of a box that a geometry leaves free, and those that it covers.
  Geometry outside(const GEOSGeometry* geometry, const Box& box) {
    return normalized(GEOSDifference_r(context_, rectangle(box).get(), geometry));
  }
  Geometry inside(const GEOSGeometry* geometry, const Box& box) {
    return normalized(GEOSIntersection_r(context_, rectangle(box).get(), geometry));
  }

  Geometry without(const GEOSGeometry* geometry, const Box& box) {
    return normalized(GEOSDifference_r(context_, geometry, rectangle(box).get()));
  }

 private:
  InputError failure() const {
    const size_t colon = error_.find("Exception: ");
    return badFloorPlan("this is not valid WKT: " +
                        excerpt(colon == std::string::npos ? error_ : error_.substr(colon + 11)));
  }

  Geometry owned(GEOSGeometry* geometry) const {
    if (geometry == nullptr) throw failure();
    return {geometry, {context_}};
  }

  // The order of the walls settles ties in a step, so it must not depend on the version of GEOS.
  Geometry normalized(GEOSGeometry* result) const {
    Geometry geometry = owned(result);
    GEOSNormalize_r(context_, geometry.get());
    return geometry;
  }

  Geometry rectangle(const Box& box) const {
    return owned(GEOSGeom_createRectangle_r(context_, box.min.x, box.min.y, box.max.x, box.max.y));
  }

  Ring pointsOf(const GEOSGeometry* line) const {
    const GEOSCoordSequence* sequence = GEOSGeom_getCoordSeq_r(context_, line);
    Ring points(GEOSGetNumCoordinates_r(context_, line));
    for (unsigned i = 0; i < points.size(); ++i)
      GEOSCoordSeq_getXY_r(context_, sequence, i, &points[i].x, &points[i].y);
    return points;
  }

  GEOSContextHandle_t context_ = GEOS_init_r();
  std::string error_;
};

}  // namespace flockd
