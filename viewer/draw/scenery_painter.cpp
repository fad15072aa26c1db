#include "viewer/draw/scenery_painter.h"

#include <algorithm>
#include <utility>

#include "viewer/draw/task_painter.h"
#include "viewer/model/numbers.h"
#include "viewer/sketch.h"

namespace flockd::viewer {
namespace {

constexpr Color kClear{0, 0, 0, 0};
constexpr double kLeastGridPixels = 12;
constexpr size_t kMostLabels = 40;
constexpr ptrdiff_t kMostFoodMarkers = 200, kMostAttractorMarkers = 20;

Color wallColor() { return mix(palette::kSolid, palette::kSolidEdge, 0.2F); }

Paint zonePaint(Color color) { return {color.faded(0.13F), color.faded(0.8F)}; }

// On the floor of the world. Its lines are doubled in spacing until they can be told apart.
void drawGrid(const Canvas& canvas, double spacing, Color color, Vec3 origin = {}) {
  const Camera& camera = canvas.camera();
  const Box world{{}, camera.world()}, seen = camera.visibleBox();
  if (!(spacing > 0)) return;
  while (spacing * camera.zoom() < kLeastGridPixels) spacing *= 2;
  const Box area{closestPoint(world, seen.min), closestPoint(world, seen.max)};
  for (int axis = 0; axis < 2; ++axis) {
    const double first =
        std::ceil((origin[axis] + area.min[axis]) / spacing) * spacing - origin[axis];
    for (int line = 0; first + line * spacing <= area.max[axis]; ++line) {
      Vec3 from{area.min.x, area.min.y}, to{area.max.x, area.max.y};
      from[axis] = to[axis] = first + line * spacing;
      canvas.line(from, to, color);
    }
  }
}

void drawBounds(const Session& session, const Canvas& canvas) {
  const Vec3 world = canvas.camera().world();
  if (draws(session.tool) && session.remote()) {
    drawGrid(canvas, 5 * snapStep(session), palette::kLine.faded(0.5F),
             session.watched.scene.origin);
  } else if (session.look.grid) {
    drawGrid(canvas, session.chosenSpecies().perception_radius, palette::kLine.faded(0.7F));
  } else if (world.z > 0) {
    drawGrid(canvas, roundLength(std::max(world.x, world.y) / 10), palette::kLine.faded(0.45F));
  }
  const std::optional<SceneThing>& arena = session.watched.scene.arena;
  const bool is_walled = !session.watched.frame->wraps && world.z == 0 && !arena;
  canvas.box({{}, world}, {kClear, is_walled ? palette::kSolidEdge : palette::kLine});
  if (arena) canvas.thing(*arena, {palette::kBlue.faded(0.07F), palette::kSolidEdge});
}

// One that several species share is drawn in no species' colour.
void drawRoute(const SceneSpecies& species, const Scene& scene, const Canvas& canvas) {
  const bool is_shared = std::ranges::any_of(scene.species, [&](const SceneSpecies& other) {
    return &other != &species && other.waypoints == species.waypoints && other.home == species.home;
  });
  const Color color = is_shared ? palette::kQuietText : species.color;
  const Paint paint{palette::kGround, color.faded(0.7F)};
  const size_t stops = species.waypoints.size();
  for (size_t i = species.loops ? 0 : 1; i < stops; ++i) {
    canvas.line(species.waypoints[(i + stops - 1) % stops], species.waypoints[i],
                mix(palette::kGround, color, 0.25F));
  }
  const auto pin = [&](Vec3 place, const std::string& text) {
    const Projection seen = canvas.camera().project(place);
    if (seen.scale == 0) return;
    canvas.circle(seen.at, 10 * canvas.uiScale(), paint);
    canvas.label(seen.at, text, paint.edge);
  };
  for (size_t i = 0; i < species.waypoints.size(); ++i) {
    pin(species.waypoints[i], std::to_string(i + 1));
  }
  if (species.home) pin(*species.home, "⌂");
}

// What sticks out of one edge of a wrapping world comes in at the other.
void drawObstacle(const SceneThing& obstacle, bool wraps, const Canvas& canvas) {
  const Vec3 world = canvas.camera().world();
  const Box bounds = boundsOf(obstacle.shape);
  std::vector<Vec3> shifts{{}};
  for (int axis = 0; axis < (world.z > 0 ? 3 : 2) && wraps; ++axis) {
    for (Vec3 shift : std::vector(shifts)) {
      shift[axis] = world[axis];
      if (bounds.min[axis] < 0) shifts.push_back(shift);
      shift[axis] = -world[axis];
      if (bounds.max[axis] > world[axis]) shifts.push_back(shift);
    }
  }
  for (const Vec3 shift : shifts) {
    canvas.thing(obstacle, {palette::kSolid, palette::kSolidEdge}, shift);
  }
}

Color colorOf(const ViewFood& /*food*/) { return palette::kYellow; }

Color colorOf(const ViewAttractor& attractor) {
  return attractor.strength < 0 ? palette::kRed : palette::kBlue;
}

void drawMarker(const ViewFood& food, Pixel at, const Canvas& canvas) {
  const auto size =
      static_cast<float>(std::clamp(1.5 + 0.5 * std::sqrt(std::abs(food.amount)), 2.0, 8.0));
  canvas.circle(at, 2.2F * size * canvas.uiScale(), {colorOf(food).faded(0.12F), kClear});
  canvas.circle(at, size * canvas.uiScale(), {colorOf(food), kClear});
}

void drawMarker(const ViewAttractor& attractor, Pixel at, const Canvas& canvas) {
  const Color color = colorOf(attractor);
  canvas.ball(attractor.position, attractor.radius, {kClear, color.faded(0.25F)});
  canvas.circle(at, 9 * canvas.uiScale(), {palette::kGround.faded(0.8F), color});
  canvas.label(at, attractor.strength < 0 ? "−" : "+", color);
}

// With more than `most` in sight, whole markers would hide the flock, so they are dots.
template <class Thing>
void drawMarkers(const std::vector<Thing>& things, ptrdiff_t most, const Canvas& canvas) {
  const Camera& camera = canvas.camera();
  const auto is_in_sight = [&](const Thing& thing) {
    const Projection seen = camera.project(thing.position);
    return seen.scale > 0 && camera.viewport().contains(seen.at);
  };
  const bool is_crowded = std::ranges::count_if(things, is_in_sight) > most;
  for (const Thing& thing : things) {
    const Projection seen = camera.project(thing.position);
    if (seen.scale == 0) continue;
    is_crowded ? canvas.circle(seen.at, 3 * canvas.uiScale(), {colorOf(thing), kClear})
               : drawMarker(thing, seen.at, canvas);
  }
}

// Above a small thing, and kept inside the viewport for one at its edge.
void drawNames(const std::vector<SceneThing>& things, const std::string& fallback, Color color,
               const Canvas& canvas) {
  if (things.size() > kMostLabels) return;
  const Viewport& viewport = canvas.camera().viewport();
  for (const SceneThing& thing : things) {
    const std::string& name = thing.name.empty() ? fallback : thing.name;
    const Box box = boundsOf(thing.shape);
    const Projection seen = canvas.camera().project(middleOf(box));
    if (seen.scale == 0 || !viewport.contains(seen.at)) continue;
    const ImVec2 size = ImGui::CalcTextSize(name.c_str());
    Pixel at = seen.at;
    const Vec3f extent = (box.max - box.min).as<float>() * seen.scale;
    if (extent.x < size.x || extent.y < size.y) at.y -= extent.y / 2 + 0.7F * size.y;
    at.x =
        std::max(viewport.min.x + size.x / 2 + 4, std::min(at.x, viewport.max.x - size.x / 2 - 4));
    at.y = std::max(viewport.min.y + size.y / 2, at.y);
    canvas.label(at, name, color);
  }
}

}  // namespace

void SceneryPainter::drawBelowAgents(const Session& session, const Canvas& canvas) {
  const Scene& scene = session.watched.scene;
  const Viewport world = canvas.camera().coveredPart();
  drawBounds(session, canvas);
  for (const SceneSpecies& species : scene.species) drawRoute(species, scene, canvas);
  canvas.list().PushClipRect(toImGui(world.min), toImGui(world.max));
  drawTaskScenery(*session.watched.frame, scene, canvas);
  for (const SceneThing& zone : scene.zones) canvas.thing(zone, zonePaint(palette::kYellow));
  if (scene.geofence) canvas.thing(*scene.geofence, {kClear, palette::kAmber.faded(0.8F)});
  for (const SceneThing& zone : scene.no_fly) canvas.thing(zone, zonePaint(palette::kRed));
  for (const SceneThing& source : scene.sources) canvas.thing(source, zonePaint(palette::kMauve));
  for (const SceneThing& goal : scene.goals) canvas.thing(goal, zonePaint(palette::kGreen));
  for (const SceneThing& gauge : scene.gauges) canvas.thing(gauge, {kClear, palette::kBlue});
  drawMap(session.watched, canvas);
  // With no outline of another colour, since a large wall comes in pieces.
  for (const SceneThing& wall : scene.walls) canvas.thing(wall, {wallColor(), wallColor()});
  for (const SceneThing& obstacle : scene.obstacles) {
    drawObstacle(obstacle, session.watched.frame->wraps, canvas);
  }
  canvas.list().PopClipRect();
}

void SceneryPainter::drawAboveAgents(const Session& session, const Canvas& canvas) const {
  const WatchedRun& watched = session.watched;
  drawMarkers(watched.frame->food, kMostFoodMarkers, canvas);
  drawMarkers(watched.frame->attractors, kMostAttractorMarkers, canvas);
  drawNames(watched.scene.goals, "goal", palette::kGreen, canvas);
  drawNames(watched.scene.sources, "source", palette::kMauve, canvas);
  drawNames(watched.scene.zones, "", palette::kYellow, canvas);
  drawNames(watched.scene.no_fly, "no-fly", palette::kRed, canvas);
  drawNames(watched.scene.gauges, "gauge", palette::kBlue, canvas);
}

void SceneryPainter::drawMap(const WatchedRun& watched, const Canvas& canvas) {
  const GridMap& map = watched.scene.map;
  if (map.rows.empty() || map.rows.front().empty()) return;
  const size_t width = map.rows.front().size(), height = map.rows.size();
  if (std::exchange(scene_version_, watched.scene_version) != watched.scene_version &&
      map != map_) {
    map_ = map;
    const Color wall = wallColor();
    std::vector<Color> pixels(width * height, kClear);
    for (size_t y = 0; y < height; ++y) {
      for (size_t x = 0; x < std::min(width, map.rows[y].size()); ++x) {
        if (GridMap::isWall(map.rows[y][x])) pixels[y * width + x] = wall;
      }
    }
    map_texture_.load(pixels, width);
  }
  const Vec3 far_corner = Vec3{double(width), double(height)} * map.cell_size;
  canvas.list().AddImage(map_texture_.id(), toImGui(canvas.camera().project({}).at),
                         toImGui(canvas.camera().project(far_corner).at));
}

}  // namespace flockd::viewer
