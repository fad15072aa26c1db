#include "engine/lab/output/heat_map.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "common/error.h"
#include "common/files.h"
#include "common/geometry.h"
#include "common/json.h"
#include "common/text.h"
#include "engine/lab/output/gnuplot.h"
#include "engine/sim/measure/gauges.h"

namespace flockd {
namespace {

constexpr size_t kMostPlaceLabels = 40;
constexpr int kCirclePoints = 48;
constexpr double kMapWidth = 900, kMapHeight = 760, kLeastMapSide = 200;  // in pixels

constexpr std::string_view kHeatMapStyle = R"(
set encoding utf8
set size ratio -1
set tics nomirror out scale 0.5
set format xy '%.10g'
set style textbox opaque noborder margins 0.5,0.5
set palette defined (0 '#ffffff', 1 '#ffeda0', 3 '#fd8d3c', 5 '#e31a1c', 7 '#67001f')
unset key
)";
constexpr const char *kWallColor = "#50555c", *kGoalColor = "#009e73", *kGaugeColor = "#0072b2";

std::vector<Vec3> outlineOf(const Shape& shape) {
  if (shape.kind == Shape::Kind::kPolygon) return shape.points;
  const Box& box = shape.box;
  if (shape.kind == Shape::Kind::kBox)
    return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
  std::vector<Vec3> points;
  for (int i = 0; i < kCirclePoints; ++i) {
    const double angle = 2 * std::numbers::pi * i / kCirclePoints;
    points.push_back(shape.center + Vec3{std::cos(angle), std::sin(angle)} * shape.radius);
  }
  return points;
}

// The layers of a gnuplot `plot` command, each with its data.
class PlotLayers {
 public:
  explicit PlotLayers(const Space& space) : origin_(space.origin()), size_(space.size()) {}

  void addDensities(const DensityMap& map) {
    const Vec3 first = origin_ + map.middleOf(0), cell = map.cellSize();
    clauses_.push_back(
        fmt::format("$cells matrix using ({:e}*$1+({:.17e})):({:e}*$2+({:.17e})):3 with image",
                    cell.x, first.x, cell.y, first.y));
    preamble_ += "$cells << END\n";
    for (size_t i = 0; i < map.densities().size(); ++i) {
      const bool ends_row = (i + 1) % map.columns() == 0;
      preamble_ += fmt::format("{:.4g}{}", map.densities()[i], ends_row ? '\n' : ' ');
    }
    preamble_ += "END\n";
  }

  void addShapes(const std::vector<Shape>& shapes, const std::string& style) {
    if (shapes.empty()) return;
    clauses_.push_back("'-' with " + style);
    for (const Shape& shape : shapes) {
      std::vector<Vec3> points = outlineOf(shape);
      points.push_back(points.front());
      for (const Vec3& point : points)
        data_ += fmt::format("{} {}\n", origin_.x + point.x, origin_.y + point.y);
      data_ += '\n';
    }
    data_ += "e\n";
  }

  // Each name stands above its shape, where it hides the least of a queue, unless the map ends
  // there.
  void addPlaces(const std::vector<Shape>& shapes, const Names& names, const char* color) {
    addShapes(shapes, fmt::format("lines linewidth 2.5 linecolor '{}'", color));
    for (size_t i = 0; i < shapes.size() && shapes.size() <= kMostPlaceLabels; ++i) {
      const Box box = boundsOf(shapes[i]);
      const bool is_above = box.max.y < 0.9 * size_.y;
      const double x = middleOf(shapes[i]).x, y = is_above ? box.max.y : box.min.y;
      const char* alignment = x < 0.1 * size_.x ? "left" : x > 0.9 * size_.x ? "right" : "center";
      preamble_ += fmt::format("set label {} at {},{} {} offset 0,{} front boxed textcolor '{}'\n",
                               plotText(names[i]), origin_.x + x, origin_.y + y, alignment,
                               is_above ? 0.8 : -0.8, color);
    }
  }

  std::string script() const {
    return fmt::format("{}plot {}\n{}", preamble_, fmt::join(clauses_, ","), data_);
  }

 private:
  Vec3 origin_, size_;
  Names clauses_;
  std::string preamble_, data_;
};

void appendMapWalls(const FloorMap& map, std::vector<Shape>& walls) {
  const auto corner = [&](size_t x, size_t y) {
    return Vector3<size_t>{x, y}.as<double>() * map.cell_size;
  };
  for (size_t y = 0; y < map.rows.size(); ++y) {
    const std::string& row = map.rows[y];
    for (size_t x = 0; (x = row.find_first_of(FloorMap::kWalls, x)) != std::string::npos;) {
      const size_t end = std::min(row.find_first_of(FloorMap::kFree, x), row.size());
      walls.push_back({.kind = Shape::Kind::kBox, .box = {corner(x, y), corner(end, y + 1)}});
      x = end;
    }
  }
}

void drawScenery(const World& world, PlotLayers& layers) {
  const Scenery scenery = world.scenery();
  std::vector<Shape> walls, goals, gauges;
  if (scenery.floor_plan) walls = scenery.floor_plan->walls;
  if (scenery.map) appendMapWalls(*scenery.map, walls);
  for (const Obstacle& obstacle : scenery.obstacles) walls.push_back(obstacle.shape);
  // In 3-D there may be agents above and below an obstacle.
  const char* style =
      world.space().dimensions() == 2 ? "filledcurves closed fillstyle solid 1" : "lines";
  layers.addShapes(walls, fmt::format("{} linecolor '{}'", style, kWallColor));
  if (const std::optional<Shape>& arena = world.settings().arena)
    layers.addShapes({*arena}, fmt::format("lines linewidth 2.5 linecolor '{}'", kWallColor));

  Names gauge_names;
  for (const Gauge& gauge : world.settings().gauges) {
    gauge_names.push_back(gauge.name);
    gauges.push_back(gauge.area);
    if (gauge.line)
      gauges.back() = {.kind = Shape::Kind::kPolygon,
                       .points = {(*gauge.line)[0], (*gauge.line)[1]}};
  }
  layers.addPlaces(gauges, gauge_names, kGaugeColor);
  for (const Goal& goal : scenery.goals) goals.push_back(goal.shape);
  layers.addPlaces(goals, goalLabels(scenery.goals), kGoalColor);
}

double checkedWindow(double window) {
  if (window > 0) return window;
  throw InputError("usage", "--heatmap-window must be above 0");
}

}  // namespace

LabOutput HeatMap::outputFor(const std::string& path) {
  const bool is_table = equalIgnoringCase(std::filesystem::path(path).extension().string(), ".csv");
  return {path, is_table ? LabOutput::Kind::kTable : LabOutput::Kind::kPlot};
}

HeatMap::HeatMap(std::string path, double window, const World& world)
    : path_(std::move(path)), window_(checkedWindow(window)), map_(world, window_) {}

Json HeatMap::finish(const World& world, const std::string& title) {
  map_.finish(world);
  outputFor(path_).kind == LabOutput::Kind::kTable ? writeTable() : writePicture(world, title);
  const auto densest = std::ranges::max_element(map_.densities());
  const Vec3 at = map_.space().origin() + map_.middleOf(densest - map_.densities().begin());
  return {{"max_density", *densest},
          {"position", {at.x, at.y}},
          {"window", window_},
          {"cell_size", {map_.cellSize().x, map_.cellSize().y}}};
}

void HeatMap::writeTable() const {
  AtomicFile file(path_);
  file.write("x,y,density\n");
  for (size_t cell = 0; cell < map_.densities().size(); ++cell) {
    const Vec3 at = map_.space().origin() + map_.middleOf(cell);
    file.write(fmt::format("{:.12g},{:.12g},{}\n", at.x, at.y, map_.densities()[cell]));
  }
  file.commit();
}

void HeatMap::writePicture(const World& world, const std::string& title) const {
  const Vec3 size = map_.space().size(), low = map_.space().origin(), high = low + size;
  const double scale = std::min(kMapWidth / size.x, kMapHeight / size.y);
  const double densest = std::ranges::max(map_.densities());
  const bool rows_go_down = world.settings().scenery.map != nullptr;
  PlotLayers layers(map_.space());
  layers.addDensities(map_);
  drawScenery(world, layers);
  const std::string script = fmt::format(
      "set terminal {} size {:.0f},{:.0f} noenhanced background '#ffffff'{}"
      "set title {}\nset cblabel 'agents per area'\nset cbrange [0:{}]\n"
      "set xrange [{}:{}]\nset yrange [{}:{}]\n{}",
      terminalFor(path_), std::max(size.x * scale, 2 * kLeastMapSide) + 220,
      std::max(size.y * scale, kLeastMapSide) + 120, kHeatMapStyle,
      plotText(fmt::format("{}: highest density, as a mean over {} units of time",
                           std::filesystem::path(title).filename().string(), window_)),
      densest > 0 ? densest : 1, low.x, high.x, rows_go_down ? high.y : low.y,
      rows_go_down ? low.y : high.y, layers.script());
  writeFile(path_, runGnuplot(script));
}

}  // namespace flockd
