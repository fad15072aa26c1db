#include "engine/scenario/gauges.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/geometry.h"
#include "common/json.h"
#include "engine/scenario/checks.h"
#include "engine/scenario/values.h"
#include "engine/sim/measure/gauges.h"

namespace flockd {
namespace {

using enum Field::Type;

constexpr size_t kMostGauges = 1000;

const Field kGaugeName{.name = "name", .type = kText, .required = true};

InputError badGauge(const std::string& key, std::string_view why) {
  return {"bad_value", fmt::format("'{}' {}", key, why)};
}

GaugeLine readLine(const Json& entry, const Space& space, const std::string& key) {
  const std::vector<Field> fields{kGaugeName, {.name = "line", .type = kPoints}};
  checkMembers(fields, entry, key + ".");
  if (space.dimensions() == 3)
    throw badGauge(key, "is a line, which needs a 2-D world; use a sphere or a box");
  if (entry["line"].size() != 2) throw badGauge(key + ".line", "must have two points");
  GaugeLine line;
  for (size_t end = 0; end < line.size(); ++end) {
    const std::string name = fmt::format("{}.line[{}]", key, end);
    line[end] = readPosition(entry["line"][end], space, name);
    requireInside(space, line[end], name);
  }
  if (line[0] == line[1]) throw badGauge(key + ".line", "must have two different points");
  return line;
}

// A part outside the world would always be empty, and make the density too low.
Shape readArea(const Json& entry, const Space& space, const std::string& key) {
  Shape shape = readShape(entry, space, key, {kGaugeName});
  const Box bounds = boundsOf(shape);
  for (int axis = 0; axis < space.dimensions(); ++axis) {
    const double slack = space.quantum()[axis];
    if (bounds.min[axis] < -slack || bounds.max[axis] > space.size()[axis] + slack)
      throw badGauge(key, "lies partly outside " + extentOf(space));
  }
  if (!(sizeOf(shape, space.dimensions()) > 0)) throw badGauge(key, "must have an area");
  return shape;
}

Gauge readGauge(const Json& entry, const Space& space, const std::string& key) {
  checkValue({.type = kObject}, entry, key);
  if (entry.contains("line") == entry.contains("shape"))
    throw badGauge(key, "must have either a 'line' or a 'shape'");
  Gauge gauge;
  if (entry.contains("line")) {
    gauge.line = readLine(entry, space, key);
  } else {
    gauge.area = readArea(entry, space, key);
  }
  gauge.name = entry["name"];
  checkName(gauge.name, key + ".name");
  return gauge;
}

}  // namespace

std::vector<Gauge> readGauges(const Json& list, const Space& space) {
  if (list.size() > kMostGauges)
    throw InputError("limit", fmt::format("'gauges' may have at most {} entries", kMostGauges));
  std::vector<Gauge> gauges;
  for (const Json& entry : list) {
    try {
      gauges.push_back(readGauge(entry, space, fmt::format("gauges[{}]", gauges.size())));
    } catch (const InputError& error) {
      if (!entry.contains("name") || !entry["name"].is_string()) throw;
      throw error.within("the gauge '" + excerpt(entry["name"].get<std::string>()) + "'");
    }
    if (std::ranges::count(gauges, gauges.back().name, &Gauge::name) > 1)
      throw InputError("bad_value", "two gauges have the name '" + gauges.back().name + "'");
  }
  return gauges;
}

}  // namespace flockd
