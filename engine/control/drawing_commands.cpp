// The commands that draw walls, cut openings in them, and mark zones and gauges.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/error.h"
#include "common/geometry.h"
#include "common/outlines.h"
#include "engine/control/run_state.h"
#include "engine/scenario/checks.h"
#include "engine/scenario/floor_map.h"
#include "engine/scenario/things.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

using enum Field::Type;

void requireFlatWorld(const Request& request) {
  if (request.run.world.space().dimensions() == 2) return;
  throw InputError("bad_value", "walls need a 2-D world; in 3-D, add boxes with add_obstacle");
}

// To about nine digits of the world's size, so that a scenario reads well, and the last bits of a
// computed corner do not count.
Obstacle roundedObstacle(const Shape& shape, const Space& space) {
  double per_unit = 1e15;
  while (per_unit * longestSide(space.size()) > 1e10) per_unit /= 10;
  Json members = toJson(shape, space).flatten();
  for (Json& member : members) {
    if (member.is_number()) member = std::round(member.get<double>() * per_unit) / per_unit;
  }
  return readThing<Obstacle>(members.unflatten(), space, {}, "wall");
}

Json addWall(const Request& request) {
  requireFlatWorld(request);
  Run::State& run = request.run;
  const Space space = run.world.space();
  checkThingCount("obstacle", request.command["points"].size());
  std::vector<Vec3> points;
  for (const Json& point : request.command["points"])
    points.push_back(readPosition(point, space, "points"));
  if (points.size() < 2) throw InputError("bad_value", "a wall needs at least two 'points'");
  uint64_t next_id = run.next_thing_id;
  std::vector<Obstacle> pieces;
  Json ids;
  for (size_t i = 1; i < points.size(); ++i) {
    stopIfAbandoned();
    pieces.push_back(roundedObstacle(
        wallBetween(points[i - 1], points[i], request.command["thickness"]), space));
    ids.push_back(pieces.back().id = takeThingId(next_id));
  }
  run.change(
      {[&](Plan& plan) { std::ranges::copy(pieces, back_inserter(plan.scenery.obstacles)); }},
      request.origin);
  run.next_thing_id = next_id;
  ++run.revision;
  return withPathWarnings(run, {{"obstacle_ids", ids}});
}

// The map without the squares that the gap reaches into; null if they are all free.
std::shared_ptr<const FloorMap> mapWithout(const FloorMap& map, const Box& gap) {
  constexpr double kSlack = 1e-6;  // of a square, so that a gap may end at the edge of one
  const auto squares = [&](int axis, size_t count) {
    const auto index = [&](double at) { return size_t(std::clamp(at, 0.0, double(count))); };
    return std::pair(index(gap.min[axis] / map.cell_size + kSlack),
                     index(std::ceil(gap.max[axis] / map.cell_size - kSlack)));
  };
  const auto [left, right] = squares(0, map.rows.front().size());
  const auto [top, bottom] = squares(1, map.rows.size());
  FloorMap cut = map;
  for (size_t y = top; y < bottom; ++y) {
    for (size_t x = left; x < right; ++x) cut.rows[y][x] = map.isWall(x, y) ? '.' : map.rows[y][x];
  }
  return cut == map ? nullptr : readMap({{"map", toJson(cut)}}, {});
}

// The gap becomes one more part of the walkable area, which must not make the world larger.
std::shared_ptr<const FloorPlan> floorPlanWithout(const FloorPlan& plan, const Box& gap) {
  const auto is_cut = [&](const Shape& wall) { return shapeWithout(wall, gap).has_value(); };
  if (std::ranges::none_of(plan.walls, is_cut)) return nullptr;
  const Box inside = widened({{}, plan.size}, -1e-7 * longestSide(plan.size));
  const Vec3 low = plan.origin + closestPoint(inside, gap.min);
  const Vec3 high = plan.origin + closestPoint(inside, gap.max);
  return std::make_shared<FloorPlan>(
      parseFloorPlan(fmt::format("{0}\nPOLYGON (({1} {2}, {3} {2}, {3} {4}, {1} {4}, {1} {2}))",
                                 plan.wkt, low.x, low.y, high.x, high.y)));
}

// What is left of each obstacle that the gap reaches into, by its id.
std::map<uint64_t, std::vector<Obstacle>> obstaclesWithout(const Run::State& run, const Box& gap,
                                                           uint64_t& next_id) {
  std::map<uint64_t, std::vector<Obstacle>> cut;
  for (Obstacle obstacle : run.world.scenery().obstacles) {
    stopIfAbandoned();
    const std::optional<std::vector<Shape>> shapes = shapeWithout(obstacle.shape, gap);
    if (!shapes) continue;
    std::vector<Obstacle>& pieces = cut[obstacle.id];
    obstacle.formulas.clear();
    for (const Shape& shape : *shapes) {
      if (!overlap(boundsOf(shape), {{}, run.world.space().size()})) continue;
      obstacle.shape = roundedObstacle(shape, run.world.space()).shape;
      if (!pieces.empty()) obstacle.id = takeThingId(next_id);
      pieces.push_back(obstacle);
    }
  }
  return cut;
}

Json cutWalls(const Request& request) {
  requireFlatWorld(request);
  Run::State& run = request.run;
  const Box gap = boxAround(readPosition(request.command["from"], run.world.space(), "from"),
                            readPosition(request.command["to"], run.world.space(), "to"));
  if (!(gap.max.x > gap.min.x && gap.max.y > gap.min.y))
    throw InputError("bad_value", "'from' and 'to' must be opposite corners of a box with an area");
  const Scenery& scenery = run.world.settings().scenery;
  const auto map = scenery.map ? mapWithout(*scenery.map, gap) : nullptr;
  const auto floor_plan = scenery.floor_plan ? floorPlanWithout(*scenery.floor_plan, gap) : nullptr;
  // A checkpoint has these two only once, for the run and for `reset`.
  if ((map || floor_plan) && request.origin == Origin::kItself)
    throw InputError("bad_value", "a timeline or monitor may not cut the map or floor plan");
  uint64_t next_id = run.next_thing_id;
  const auto cut = obstaclesWithout(run, gap, next_id);
  if (!map && !floor_plan && cut.empty())
    throw InputError("no_wall", "there is no wall to cut there");
  const auto edit = [&](Plan& plan) {
    if (map) plan.scenery.map = map;
    if (floor_plan) plan.scenery.floor_plan = floor_plan;
    std::vector<Obstacle> left;
    for (const Obstacle& obstacle : plan.scenery.obstacles) {
      if (const auto pieces = cut.find(obstacle.id); pieces != cut.end()) {
        std::ranges::copy(pieces->second, back_inserter(left));
      } else {
        left.push_back(obstacle);
      }
    }
    plan.scenery.obstacles = std::move(left);
  };
  run.change({edit}, request.origin);
  run.next_thing_id = next_id;
  ++run.revision;
  return withPathWarnings(run);
}

Json addToList(const Request& request, const char* key, const Json& entry, Json reply) {
  request.run.change({[&](Plan& plan) { plan.keys[key].push_back(entry); }}, request.origin);
  ++request.run.revision;
  return reply;
}

// By its value, since the list that `reset` starts from may have it at another place.
Json removeFromList(const Request& request, const char* key, size_t index) {
  const Json entry = request.run.bare->keys[key][index];
  const auto edit = [&](Plan& plan) {
    Json& list = plan.keys[key];
    if (const auto at = std::find(list.begin(), list.end(), entry); at != list.end())
      list.erase(at);
    if (list.empty()) plan.keys.erase(key);
  };
  request.run.change({edit}, request.origin);
  ++request.run.revision;
  return Json::object();
}

Json addZone(const Request& request) {
  return addToList(request, "zones", request.command["zone"],
                   {{"index", request.run.world.settings().zones.size()}});
}

Json removeZone(const Request& request) {
  const uint64_t index = request.command["index"],
                 count = request.run.world.settings().zones.size();
  if (index < count) return removeFromList(request, "zones", index);
  throw InputError("unknown_zone",
                   fmt::format("no zone has the index {}; there are {}", index, count));
}

Json addGauge(const Request& request) {
  const std::vector<Gauge>& gauges = request.run.world.settings().gauges;
  Json gauge = request.command["gauge"];
  for (int number = 1; !gauge.contains("name"); ++number) {
    const std::string name = fmt::format("gauge{}", number);
    if (std::ranges::count(gauges, name, &Gauge::name) == 0) gauge["name"] = name;
  }
  return addToList(request, "gauges", gauge, {{"name", gauge["name"]}});
}

Json removeGauge(const Request& request) {
  const std::string name = request.command["name"];
  Names names;
  for (const Gauge& gauge : request.run.world.settings().gauges) names.push_back(gauge.name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw unknownName("gauge", name, names);
  return removeFromList(request, "gauges", found - names.begin());
}

Field needed(Field field) {
  field.required = true;
  return field;
}

}  // namespace

std::vector<CommandSpec> drawingCommands() {
  return {
      {.name = "add_wall",
       .meaning = "Adds a wall along a list of points, in 2-D. Each segment is one obstacle.",
       .arguments =
           {needed(
                {"points", kPoints,
                 "The wall's centre line. To close the wall, repeat the first point at the end."}),
            needed({"thickness", kNumber, "The thickness of the wall.", "length", 1e-6,
                    kLargestLength})},
       .gives = "obstacle_ids",
       .changes_world = true,
       .handler = addWall},
      {.name = "cut_walls",
       .meaning = "Cuts a box out of the obstacles, and out of the walls of a map or floor plan.",
       .arguments = {needed({"from", kPoint, "A corner of the box."}),
                     needed({"to", kPoint, "The opposite corner."})},
       .changes_world = true,
       .handler = cutWalls},
      {.name = "add_zone",
       .meaning = "Adds a zone.",
       .arguments = {needed({"zone", kObject, "Its keys, as in a scenario."})},
       .gives = "index",
       .changes_world = true,
       .handler = addZone},
      {.name = "remove_zone",
       .meaning = "Removes a zone.",
       .arguments = {needed({"index", kInteger,
                             "The zone's position in the list of zones, counted from 0.", "", 0})},
       .changes_world = true,
       .handler = removeZone},
      {.name = "add_gauge",
       .meaning = "Adds a gauge.",
       .arguments = {needed(
           {"gauge", kObject,
            "Its keys, as in a scenario. A gauge with no name is named automatically."})},
       .gives = "name",
       .changes_world = true,
       .handler = addGauge},
      {.name = "remove_gauge",
       .meaning = "Removes a gauge.",
       .arguments = {needed({"name", kText, "The name of the gauge."})},
       .changes_world = true,
       .handler = removeGauge},
  };
}

}  // namespace flockd
