#include "engine/scenario/figure_design.h"

#include <fmt/core.h>

#include <numbers>

#include "common/error.h"
#include "common/exact_math.h"
#include "common/geometry.h"
#include "common/json.h"
#include "engine/scenario/show_keys.h"
#include "engine/scenario/values.h"
#include "engine/scenario/variables.h"

namespace flockd {
namespace {

constexpr double kShareOfWorld = 0.6;  // that a drawing fills if nothing else gives its size

const std::vector<Field>& figureFields() {
  using enum Field::Type;
  static const std::vector<Field> kFields{
      {.name = "name", .type = kText, .required = true},
      {.name = "points", .type = kList},
      {.name = "text", .type = kText},
      {.name = "file", .type = kText},
      {.name = "rows", .type = kNames},
      {.name = "color", .type = kText},
      {.name = "colors", .type = kList},
      {.name = "count", .type = kInteger, .min = 1, .max = kMostFigurePoints},
      {.name = "center", .type = kPoint},
      {.name = "width", .min = 1e-9, .max = kLargestLength},
      {.name = "height", .min = 1e-9, .max = kLargestLength},
      {.name = "turn", .min = -360, .max = 360},
      {.name = "tilt", .min = -360, .max = 360}};
  return kFields;
}

void checkSource(const Json& figure, const std::string& key) {
  const auto refuse = [&](const char* what) {
    throw InputError("bad_value", fmt::format(fmt::runtime(what), key));
  };
  if (figure.contains("file"))
    refuse(
        "'{0}.file' works only in a scenario file; a command must give '{0}.points' or '{0}.text'");
  if (figure.count("points") + figure.count("text") + figure.count("rows") != 1)
    refuse("'{}' must have exactly one of 'points', 'text' and 'file'");
  if (figure.contains("count") && figure.contains("points"))
    refuse("'{}.count' is for a text or a picture, and not for points");
  if (figure.contains("colors") && figure["colors"].size() != figure.value("points", Json()).size())
    refuse("'{}.colors' must have one colour for each of its 'points'");
}

// Turns two coordinates from the first towards the second.
void rotate(double& first, double& second, double degrees) {
  if (degrees == 0) return;
  const double angle = degrees * std::numbers::pi / 180, cosine = exact::cos(angle),
               sine = exact::sin(angle), old = first;
  first = old * cosine - second * sine;
  second = old * sine + second * cosine;
}

}  // namespace

Light readLight(const Json& value, const std::string& key) {
  if (const auto light = value.is_string() ? parseLight(value.get<std::string>()) : std::nullopt)
    return *light;
  throw InputError("bad_value",
                   fmt::format("'{}' must be like #56b4e9, not {}", key, excerpt(toText(value))));
}

FigureDesign::FigureDesign(const Json& given, const Space& space, const Variables& variables,
                           const std::string& key) {
  checkValue({.type = Field::Type::kObject}, given, key);
  const Json figure = membersWithNumbers(given, figureFields(), variables, key + ".");
  checkMembers(figureFields(), figure, key + ".");
  checkSource(figure, key);
  const auto has = [&](const char* name) { return figure.contains(name); };
  if (!has("points") ||
      std::ranges::any_of(std::array{"center", "width", "height", "turn", "tilt"}, has)) {
    placing_ = {.turn = figure.value("turn", 0.0), .tilt = figure.value("tilt", 0.0)};
    if (has("center")) placing_->center = readPosition(figure["center"], space, key + ".center");
    if (has("width")) placing_->width = figure["width"];
    if (has("height")) placing_->height = figure["height"];
    if (has("tilt") && space.dimensions() == 2)
      throw InputError("bad_value", "'" + key + ".tilt' needs a 3-D world");
  }
  if (has("color")) light_ = readLight(figure["color"], key + ".color");
  if (has("count")) count_ = figure["count"];
  has_colors_ = !has("text");
  if (has("points")) {
    readPoints(figure, space, variables, key);
    return;
  }
  try {
    drawing_ = has("text") ? drawText(figure["text"].get<std::string>()) : readRows(figure["rows"]);
  } catch (const InputError& error) {
    throw error.within(key);
  }
}

void FigureDesign::readPoints(const Json& given, const Space& space, const Variables& variables,
                              const std::string& key) {
  const Json& list = given["points"];
  if (list.empty() || list.size() > kMostFigurePoints) {
    throw InputError("limit", fmt::format("'{}' must have from 1 to {} points, not {}", key,
                                          kMostFigurePoints, list.size()));
  }
  Figure figure;
  for (const Json& point : list) {
    const size_t index = figure.points.size();
    const std::string name = fmt::format("{}.points[{}]", key, index);
    const Json numbers = valueWithNumbers(point, {.type = Field::Type::kPoint}, variables, name);
    if (!placing_) {
      requireInside(space, figure.points.emplace_back(readPosition(numbers, space, name)), name);
    } else if (space.dimensions() == 3 && numbers.size() == 2) {
      const Vec3 flat = readVector(numbers, 2, name);
      figure.points.push_back({flat.x, 0, flat.y});
    } else {
      figure.points.push_back(readVector(numbers, space.dimensions(), name));
    }
    if (given.contains("colors"))
      figure.lights.push_back(
          readLight(given["colors"][index], fmt::format("{}.colors[{}]", key, index)));
  }
  if (light_) figure.lights.assign(list.size(), *light_);
  points_ = std::make_shared<Figure>(std::move(figure));
}

Stipple FigureDesign::stippleFor(uint64_t count) const {
  const std::scoped_lock lock(mutex_);
  if (!last_stipple_ || last_stipple_->first != count)
    last_stipple_ = {count, stipple(*drawing_, count)};
  return last_stipple_->second;
}

std::shared_ptr<const Figure> FigureDesign::figureFor(const Settings& settings,
                                                      uint64_t agents) const {
  if (!placing_) return points_;
  auto [figure, spacing] =
      drawing_ ? stippleFor(std::clamp<uint64_t>(count_.value_or(agents), 1, kMostFigurePoints))
               : Stipple{*points_};
  if (drawing_ && settings.space().dimensions() == 3) {
    for (Vec3& point : figure.points) point = {point.x, 0, -point.y};
  }
  if (!has_colors_) figure.lights.clear();
  if (light_) figure.lights.assign(figure.points.size(), *light_);
  place(settings, spacing, figure.points);
  return std::make_shared<Figure>(std::move(figure));
}

// Only a drawing has a spacing.
double FigureDesign::scaleFor(const Settings& settings, Vec3 size, double spacing) const {
  const int up = settings.space().dimensions() - 1;
  const auto fitting = [&](double width, double height) {
    const double scale = std::min(size.x > 0 ? width / size.x : INFINITY,
                                  size[up] > 0 ? height / size[up] : INFINITY);
    return scale < INFINITY ? scale : 1;
  };
  if (placing_->width || placing_->height)
    return fitting(placing_->width.value_or(INFINITY), placing_->height.value_or(INFINITY));
  if (spacing == 0) return 1;
  const double min_distance = settings.safety.min_distance.value_or(0);
  if (min_distance > 0) return kUsualSpacing * min_distance / spacing;
  return fitting(kShareOfWorld * settings.world.x, kShareOfWorld * settings.world[up]);
}

void FigureDesign::place(const Settings& settings, double spacing,
                         std::vector<Vec3>& points) const {
  const auto [low, high] = boundsOf(points);
  const double scale = scaleFor(settings, high - low, spacing);
  for (Vec3& point : points) {
    point = (point - (low + high) / 2) * scale;
    rotate(point.z, point.y, placing_->tilt);
    rotate(point.x, point.y, placing_->turn);
  }
  const Box bounds = boundsOf(points);
  const Vec3 center = placing_->center.value_or(settings.show.isOn() ? footOfFigures(settings) -
                                                                           Vec3{0, 0, bounds.min.z}
                                                                     : settings.world / 2);
  const Space space = settings.space();
  for (Vec3& point : points) point += center;
  if (space.contains(bounds.min + center) && space.contains(bounds.max + center)) return;
  const auto corner = [&](Vec3 offset) {
    const Vec3 at = space.origin() + center + offset;
    return space.dimensions() == 2 ? fmt::format("[{:.4g}, {:.4g}]", at.x, at.y)
                                   : fmt::format("[{:.4g}, {:.4g}, {:.4g}]", at.x, at.y, at.z);
  };
  throw InputError("bad_value",
                   fmt::format("it reaches from {} to {}, which is outside {}", corner(bounds.min),
                               corner(bounds.max), extentOf(space)));
}

}  // namespace flockd
