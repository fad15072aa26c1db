#include "engine/scenario/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/error.h"
#include "common/geometry.h"
#include "common/json.h"
#include "engine/scenario/rule_keys.h"
#include "engine/scenario/spreads.h"
#include "engine/scenario/weights.h"
#include "engine/scenario/zones.h"

namespace flockd {
namespace {

constexpr size_t kMostPolygonPoints = 10'000;

Field coordinates(std::string_view name, Field::Type type) {
  return {.name = name,
          .type = type,
          .min = -10 * kLargestLength,
          .max = 10 * kLargestLength,
          .required = true};
}

struct Reader {
  const Field& field;
  const Space& space;
  std::string key;

  template <class T>
  void read(const Json& value, T& into) const {
    if constexpr (std::is_enum_v<T>) {
      into = static_cast<T>(std::ranges::find(field.choices, value.get<std::string>()) -
                            field.choices.begin());
    } else {
      value.get_to(into);
    }
  }
  // Adding 0 turns -0 into 0: a formula that divides by it must get plus infinity.
  void read(const Json& value, double& into) const {
    into = value.is_object() ? readSpread(field, value, key).max : value.get<double>() + 0.0;
  }
  void read(const Json& value, Vec3& into) const {
    into = field.is_vector ? readVector(value, space.dimensions(), key)
                           : readPosition(value, space, key);
  }
  void read(const Json& value, Shape& into) const { into = readShape(value, space, key); }
  void read(const Json& value, SpeedZone& into) const { into = readZone(value, space, key); }
  void read(const Json& value, Network& into) const { into = readNetwork(value, key); }
  void read(const Json& value, NamedFormulas& into) const { into = readNamedFormulas(value, key); }
  void read(const Json& value, StateTexts& into) const { into = readStates(value, key); }
  template <class T>
  void read(const Json& value, std::optional<T>& into) const {
    read(value, into.emplace());
  }
  template <class T>
  void read(const Json& value, std::vector<T>& into) const {
    into.resize(value.size());
    for (size_t i = 0; i < into.size(); ++i)
      Reader{field, space, fmt::format("{}[{}]", key, i)}.read(value[i], into[i]);
  }
};

struct Writer {
  const Field& field;
  const Space& space;

  template <class T>
  Json write(const T& value) const {
    if constexpr (std::is_enum_v<T>) {
      return field.choices[static_cast<size_t>(value)];
    } else {
      return value;
    }
  }
  Json write(double value) const {
    return field.type == Field::Type::kInteger ? Json(std::llround(value)) : Json(value);
  }
  Json write(const SpeedZone& value) const { return toJson(value, space); }
  Json write(const Vec3& value) const {
    return field.is_vector ? toJson(value, space.dimensions()) : positionToJson(value, space);
  }
  Json write(const Shape& value) const { return toJson(value, space); }
  static Json write(const Network& value) { return toJson(value); }
  static Json write(const StateTexts& value) { return toJson(value); }
  template <class T>
  Json write(const std::optional<T>& value) const {
    return value ? write(*value) : Json();
  }
  template <class T>
  Json write(const std::vector<T>& values) const {
    Json list = Json::array();
    for (const T& value : values) list.push_back(write(value));
    return list;
  }
};

InputError badShape(const std::string& key, std::string_view why) {
  return {"bad_value", fmt::format("'{}' {}", key, why)};
}

Shape readBox(const Json& value, const Space& space, const std::string& key) {
  const Box box{readPosition(value["min"], space, key + ".min"),
                readPosition(value["max"], space, key + ".max")};
  if (box != boxAround(box.min, box.max))
    throw badShape(key, "is a box whose min must not be above its max on any axis");
  return {.kind = Shape::Kind::kBox, .box = box};
}

Shape readPolygon(const Json& value, const Space& space, const std::string& key) {
  if (space.dimensions() == 3)
    throw badShape(key, "is a polygon, which needs a 2-D world; use a sphere or a box");
  if (value["points"].size() < 3 || value["points"].size() > kMostPolygonPoints) {
    throw badShape(
        key, fmt::format("is a polygon, which must have from 3 to {} points", kMostPolygonPoints));
  }
  std::vector<Vec3> points;
  for (const Json& point : value["points"])
    points.push_back(readPosition(point, space, key + ".points"));
  const auto turns = [&](Vec3 a, Vec3 b) { return cross(a - points[0], b - points[0]).z != 0; };
  if (std::ranges::adjacent_find(points, turns) == points.end())
    throw badShape(key, "is a polygon whose points must not all lie on one line");
  return {.kind = Shape::Kind::kPolygon, .points = points};
}

}  // namespace

std::string extentOf(const Space& space) {
  return fmt::format("the world, which runs from {} to {}",
                     space.origin() == Vec3{} ? "0" : toText(positionToJson({}, space)),
                     toText(positionToJson(space.size(), space)));
}

void readInto(Slot slot, const Field& field, const Json& value, const Space& space,
              const std::string& key) {
  const auto read = [&](auto into) {
    if constexpr (std::is_pointer_v<decltype(into)>) Reader{field, space, key}.read(value, *into);
  };
  std::visit(read, slot);
}

Json valueIn(Slot slot, const Field& field, const Space& space) {
  Json value;
  const auto write = [&](auto from) {
    if constexpr (std::is_pointer_v<decltype(from)>) value = Writer{field, space}.write(*from);
  };
  std::visit(write, slot);
  return value;
}

Vec3 readVector(const Json& value, int dimensions, const std::string& key) {
  checkValue(coordinates("", Field::Type::kPoint), value, key);
  if (std::cmp_not_equal(value.size(), dimensions)) {
    throw InputError("bad_value",
                     fmt::format("'{0}' must have {1} numbers in a {1}-D world, not {2}", key,
                                 dimensions, toText(value)));
  }
  Vec3 point;
  for (int axis = 0; axis < dimensions; ++axis) point[axis] = value[axis];
  return point;
}

Json toJson(Vec3 vector, int dimensions) {
  return dimensions == 2 ? Json{vector.x, vector.y} : Json{vector.x, vector.y, vector.z};
}

Vec3 readPosition(const Json& value, const Space& space, const std::string& key) {
  return space.fromUser(readVector(value, space.dimensions(), key));
}

Json positionToJson(Vec3 point, const Space& space) {
  return toJson(space.toUser(point), space.dimensions());
}

void requireInside(const Space& space, Vec3 point, const std::string& key) {
  if (space.contains(point)) return;
  throw InputError("bad_value", fmt::format("'{}' is {}, outside {}", key,
                                            toText(positionToJson(point, space)), extentOf(space)));
}

Shape readShape(const Json& value, const Space& space, const std::string& key,
                const std::vector<Field>& others) {
  Shape shape = readShapeAnywhere(value, space, key, others);
  requireInside(space, shape, key);
  return shape;
}

Shape readShapeAnywhere(const Json& value, const Space& space, const std::string& key,
                        const std::vector<Field>& others) {
  checkValue({.type = Field::Type::kShape}, value, key);
  std::vector<Field> fields = others;
  fields.push_back({.name = "shape",
                    .type = Field::Type::kChoice,
                    .choices = {"circle", "sphere", "box", "polygon"}});
  const Json kind = value.value("shape", Json());
  checkValue(fields.back(), kind, key + ".shape");
  if (kind == "box") {
    fields.insert(fields.end(), {coordinates("min", Field::Type::kPoint),
                                 coordinates("max", Field::Type::kPoint)});
  } else if (kind == "polygon") {
    fields.push_back(coordinates("points", Field::Type::kPoints));
  } else {
    fields.insert(fields.end(),
                  {coordinates("center", Field::Type::kPoint),
                   {.name = "radius", .min = 0, .max = kLargestLength, .required = true}});
  }
  checkMembers(fields, value, key + ".");
  if (kind == "box") return readBox(value, space, key);
  if (kind == "polygon") return readPolygon(value, space, key);
  return ballAt(readPosition(value["center"], space, key + ".center"), value["radius"]);
}

Json toJson(const Shape& shape, const Space& space) {
  if (shape.kind == Shape::Kind::kBall) {
    return {{"shape", space.dimensions() == 2 ? "circle" : "sphere"},
            {"center", positionToJson(shape.center, space)},
            {"radius", shape.radius}};
  }
  if (shape.kind == Shape::Kind::kBox) {
    return {{"shape", "box"},
            {"min", positionToJson(shape.box.min, space)},
            {"max", positionToJson(shape.box.max, space)}};
  }
  return {{"shape", "polygon"}, {"points", Writer{{}, space}.write(shape.points)}};
}

void requireInside(const Space& space, const Shape& shape, const std::string& key) {
  if (!overlap(boundsOf(shape), {{}, space.size()}))
    throw badShape(key, "lies wholly outside " + extentOf(space));
}

}  // namespace flockd
