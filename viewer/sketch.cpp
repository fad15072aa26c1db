#include "viewer/sketch.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/outlines.h"
#include "viewer/model/numbers.h"

namespace flockd::viewer {
namespace {

// In pixels.
constexpr double kLargestSnapStep = 14, kClosingReach = 9, kBiteReach = 12;

constexpr size_t kMostCornersErasedWhole = 16;

Shape shapeOf(const Box& box) { return {.kind = Shape::Kind::kBox, .box = box}; }
Shape shapeOf(std::vector<Vec3> points) {
  return {.kind = Shape::Kind::kPolygon, .points = std::move(points)};
}

Box squareAround(Vec3 middle, double side) {
  return {middle - Vec3{side, side} / 2, middle + Vec3{side, side} / 2};
}

std::optional<Box> mapWallAt(const GridMap& map, Vec3 place) {
  const double x = std::floor(place.x / map.cell_size), y = std::floor(place.y / map.cell_size);
  if (!(y >= 0 && y < double(map.rows.size()) && x >= 0 &&
        x < double(map.rows[size_t(y)].size())) ||
      !GridMap::isWall(map.rows[size_t(y)][size_t(x)]))
    return std::nullopt;
  return squareAround(Vec3{x + 0.5, y + 0.5} * map.cell_size, map.cell_size);
}

Color colorOfTool(Tool tool) {
  switch (tool) {
    case Tool::kDoor: return palette::kRed;
    case Tool::kExit: return palette::kGreen;
    case Tool::kSource: return palette::kMauve;
    case Tool::kZone: return palette::kYellow;
    case Tool::kGroup:
    case Tool::kGauge: return palette::kBlue;
    default: return palette::kText;
  }
}

}  // namespace

double snapStep(const Session& session) {
  return roundLength(kLargestSnapStep / session.camera.zoom());
}

std::optional<Box> wallBiteAt(const Session& session, Vec3 place) {
  const Scene& scene = session.watched.scene;
  if (const std::optional<Box> square = mapWallAt(scene.map, place)) return square;
  const auto is_under = [&](const SceneThing& wall) {
    return polygonContains(wall.shape.points, place);
  };
  const auto is_winding = [&](const SceneThing& obstacle) {
    return obstacle.shape.points.size() > kMostCornersErasedWhole && is_under(obstacle);
  };
  if (std::ranges::none_of(scene.walls, is_under) &&
      std::ranges::none_of(scene.obstacles, is_winding))
    return std::nullopt;
  return squareAround(place, 2 * kBiteReach / session.camera.zoom());
}

// To round numbers in the user's coordinates, and to the edges of the world.
Vec3 Sketch::snapped(Pixel at) const {
  const Vec3 world = session_.camera.world(), origin = session_.watched.scene.origin;
  const double step = snapStep(session_);
  Vec3 place = session_.camera.unproject(at);
  for (int axis = 0; axis < 2 && !is_free_; ++axis) {
    if (place[axis] < step || place[axis] > world[axis] - step) {
      place[axis] = place[axis] < step ? 0 : world[axis];
    } else {
      place[axis] = std::round((origin[axis] + place[axis]) / step) * step - origin[axis];
    }
  }
  return closestPoint(Box{{}, world}, place);
}

void Sketch::press(Tool tool, Pixel at, bool is_free) {
  if (std::exchange(tool_, tool) != tool) corners_.clear();
  is_free_ = is_free;
  if (tool != Tool::kPolygon) corners_ = {snapped(at)};
}

void Sketch::release(Pixel at, bool has_moved) {
  RemoteControl* remote = session_.remote();
  const Vec3 corner = snapped(at);
  if (remote != nullptr && tool_ == Tool::kPolygon) return addCorner(corner, *remote);
  if (remote != nullptr && !corners_.empty()) {
    if (has_moved && corner != corners_[0]) {
      finish(corner, *remote);
    } else if (tool_ == Tool::kDoor) {
      remote->cutWalls(doorAt(corners_[0]));
    } else {
      session_.watched.notices.tell(kTools[static_cast<size_t>(tool_)].meaning);
    }
  }
  corners_.clear();
  is_free_ = false;
}

bool Sketch::cancel() { return !std::exchange(corners_, {}).empty(); }

// A click on the first corner or the last ends it, so a double click does too.
void Sketch::addCorner(Vec3 corner, RemoteControl& remote) {
  const auto is_at = [&](Vec3 other) {
    return length(other - corner) * session_.camera.zoom() < kClosingReach;
  };
  if (corners_.empty() || !(is_at(corners_.front()) || is_at(corners_.back()))) {
    corners_.push_back(corner);
  } else if (corners_.size() >= 3) {
    remote.addObstacle(shapeOf(std::exchange(corners_, {})));
  }
}

Box Sketch::doorAt(Vec3 place) const { return squareAround(place, session_.tools.door_width); }

// A drag along a line has no area, so its box gets some depth: a door's reaches through the wall.
Box Sketch::boxTo(Vec3 corner) const {
  Box box = boxAround(corners_[0], corner);
  const double least = session_.tools.thickness * (tool_ == Tool::kDoor ? 4 : 1);
  const int thin = box.max.x - box.min.x < box.max.y - box.min.y ? 0 : 1;
  const double lack = std::max(0.0, least - (box.max[thin] - box.min[thin]));
  box.min[thin] -= lack / 2;
  box.max[thin] += lack / 2;
  return box;
}

// Along its middle. A room's walls stand round the box that was dragged, which stays free.
std::vector<Vec3> Sketch::wallTo(Vec3 corner) const {
  if (tool_ == Tool::kWall) return {corners_[0], corner};
  const Vec3 half = Vec3{1, 1} * (session_.tools.thickness / 2);
  const Vec3 low = boxTo(corner).min - half, high = boxTo(corner).max + half;
  return {low, {high.x, low.y}, high, {low.x, high.y}, low};
}

bool Sketch::drawsLine() const {
  return tool_ == Tool::kWall || (tool_ == Tool::kGauge && !session_.tools.gauges_area);
}

uint64_t Sketch::groupSize(const Box& box) const {
  const double count = session_.tools.density * (box.max.x - box.min.x) * (box.max.y - box.min.y);
  return std::llround(std::clamp(count, 1.0, 1e15));
}

void Sketch::finish(Vec3 corner, RemoteControl& remote) const {
  const ToolSettings& tools = session_.tools;
  const std::string& species = session_.chosenSpecies().name;
  const Shape box = shapeOf(boxTo(corner));
  switch (tool_) {
    case Tool::kWall:
    case Tool::kRoom: return remote.addWall(wallTo(corner), tools.thickness);
    case Tool::kDoor: return remote.cutWalls(box.box);
    case Tool::kGroup: return remote.addGroup(species, box, groupSize(box.box));
    case Tool::kExit: return remote.addExit(species, box);
    case Tool::kSource: return remote.addSource(species, box, tools.rate);
    case Tool::kZone: return remote.addZone(box, tools.speed_factor);
    case Tool::kGauge:
      return remote.addGauge(drawsLine() ? shapeOf(std::vector{corners_[0], corner}) : box);
    default: return remote.addObstacle(box);
  }
}

std::string Sketch::sizeText(Vec3 corner) const {
  const SceneView& view = session_.watched.scene.view;
  if (drawsLine() || tool_ == Tool::kPolygon)
    return view.lengthText(length(corner - corners_.back()));
  const Box box = boxTo(corner);
  const std::string sides =
      fmt::format("{:.4g} × {}", box.max.x - box.min.x, view.lengthText(box.max.y - box.min.y));
  return tool_ == Tool::kGroup ? sides + ", " + groupedDigits(groupSize(box)) + " agents" : sides;
}

Draft Sketch::draft(Tool tool, Pixel at) const {
  const Vec3 corner = snapped(at), place = session_.watched.scene.origin + corner;
  Draft draft{.color = colorOfTool(tool), .cursor = corner};
  const bool has_begun = tool == tool_ && !corners_.empty();
  if (!has_begun || (tool != Tool::kPolygon && corner == corners_[0])) {
    const int decimals = std::max(0, int(std::ceil(-std::log10(snapStep(session_)) - 1e-9)));
    draft.label = fmt::format("{0:.{2}f}, {1:.{2}f}", place.x, place.y, decimals);
    if (tool == Tool::kDoor) draft.shapes = {shapeOf(doorAt(corner))};
    return draft;
  }
  draft.label = sizeText(corner);
  if (tool == Tool::kWall || tool == Tool::kRoom) {
    const std::vector<Vec3> points = wallTo(corner);
    for (size_t i = 1; i < points.size(); ++i)
      draft.shapes.push_back(wallBetween(points[i - 1], points[i], session_.tools.thickness));
  } else if (tool == Tool::kPolygon || drawsLine()) {
    draft.shapes.emplace_back(shapeOf(corners_)).points.push_back(corner);
  } else {
    draft.shapes = {shapeOf(boxTo(corner))};
  }
  return draft;
}

}  // namespace flockd::viewer
