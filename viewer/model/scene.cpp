#include "viewer/model/scene.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/floor_plan.h"
#include "common/json.h"

namespace flockd::viewer {
namespace {

// Null if it is absent, and null iterates as an empty list.
template <class T>
T memberOr(const Json& object, const char* name, T fallback) {
  const Json& member = memberOrNull(object, name);
  return member.is_null() ? fallback : member.get<T>();
}

std::string textOf(const Json& object, const char* name) {
  return memberOr(object, name, std::string());
}

std::vector<std::string> namesOf(const Json& object, const char* name) {
  return memberOr(object, name, std::vector<std::string>());
}

std::optional<double> numberOf(const Json& object, const char* name) {
  const Json& member = memberOrNull(object, name);
  return member.is_null() ? std::nullopt : std::optional(member.get<double>());
}

template <class Choice>
std::optional<Choice> choiceOf(const Json& object, const char* name, const auto& choices) {
  const auto* found = std::ranges::find(choices, textOf(object, name));
  return found == choices.end() ? std::nullopt : std::optional(Choice(found - choices.begin()));
}

Vec3 readPoint(const Json& point) {
  return {point.at(0).get<double>(), point.at(1).get<double>(),
          point.size() > 2 ? point[2].get<double>() : 0};
}

std::vector<Vec3> readPoints(const Json& list, Vec3 origin) {
  std::vector<Vec3> points;
  for (const Json& point : list) points.push_back(readPoint(point) - origin);
  return points;
}

SceneThing readThing(const Json& item, Vec3 origin) {
  SceneThing thing{.id = memberOr<uint64_t>(item, "id", 0), .name = textOf(item, "name")};
  if (item.contains("line")) {
    thing.shape = {.kind = Shape::Kind::kPolygon, .points = readPoints(item["line"], origin)};
  } else if (item.at("shape") == "box") {
    thing.shape.kind = Shape::Kind::kBox;
    thing.shape.box = {readPoint(item.at("min")) - origin, readPoint(item.at("max")) - origin};
  } else if (item.at("shape") == "polygon") {
    thing.shape.kind = Shape::Kind::kPolygon;
    thing.shape.points = readPoints(item.at("points"), origin);
    thing.filling = trapezoidsOf(thing.shape.points);
  } else {
    thing.shape.center = readPoint(item.at("center")) - origin;
    thing.shape.radius = item.at("radius");
  }
  return thing;
}

std::vector<SceneThing> readThings(const Json& list, Vec3 origin) {
  std::vector<SceneThing> things;
  for (const Json& item : list) things.push_back(readThing(item, origin));
  return things;
}

// Each is named with its factor.
std::vector<SceneThing> readZones(const Json& list, Vec3 origin) {
  std::vector<SceneThing> zones;
  for (const Json& item : list) {
    zones.push_back(readThing(item, origin));
    zones.back().id = zones.size() - 1;
    std::string& name = zones.back().name;
    name = fmt::format("{} ×{:.3g}", name.empty() ? "speed" : name,
                       item.at("speed_factor").get<double>());
  }
  return zones;
}

// Of a number or a spread.
double largestOf(const Json& value) { return value.is_object() ? value.at("max") : value; }

std::string spreadText(const Json& spread) {
  const auto number = [&](const char* name) { return spread.at(name).get<double>(); };
  return spread.contains("mean") ? fmt::format("{:.3g} ± {:.3g}", number("mean"), number("sd"))
                                 : fmt::format("{:.3g} to {:.3g}", number("min"), number("max"));
}

std::vector<SceneThing> readWalls(const Json& floor_plan) {
  if (floor_plan.is_null()) return {};
  const FloorPlan plan = parseFloorPlan(textOf(floor_plan, "wkt"));
  std::vector<SceneThing> walls;
  for (const Shape& wall : plan.walls)
    walls.push_back({.shape = wall, .filling = trapezoidsOf(wall.points)});
  return walls;
}

SceneSpecies readSpecies(const Json& item, Vec3 origin) {
  SceneSpecies species{.name = item.at("name"),
                       .law = item.at("law"),
                       .color = Color::hex(std::stoul(textOf(item, "color").substr(1), {}, 16)),
                       .count = item.at("count"),
                       .max_speed = largestOf(item.at("max_speed")),
                       .perception_radius = item.at("perception_radius"),
                       .separation_radius = item.at("separation_radius"),
                       .chases = !memberOrNull(item, "chases").empty(),
                       .loops = memberOr(item, "loop_waypoints", false),
                       .waypoints = readPoints(memberOrNull(item, "waypoints"), origin)};
  species.body_radius = largestOf(memberOr(item, "body_radius", Json(0)));
  if (const Json& home = memberOrNull(item, "home"); !home.is_null())
    species.home = readPoint(home) - origin;
  species.shape = choiceOf<AgentShape>(memberOrNull(item, "view"), "shape", kAgentShapeNames);
  species.drawn_length = numberOf(memberOrNull(item, "view"), "size");
  return species;
}

SceneView readView(const Json& view, bool has_people) {
  return {.note = textOf(view, "note"),
          .color_by = textOf(view, "color_by"),
          .sliders = namesOf(view, "sliders"),
          .plots = namesOf(view, "plots"),
          .overlays = namesOf(view, "overlays"),
          .ranges = memberOr(view, "ranges", decltype(SceneView::ranges)()),
          .framing = choiceOf<Framing>(view, "camera", kFramingNames).value_or(Framing::kWorld),
          .zoom = memberOr(view, "zoom", 1.0),
          .yaw = numberOf(view, "yaw"),
          .pitch = numberOf(view, "pitch"),
          .length_unit = memberOr<std::string>(view, "length_unit", has_people ? "m" : ""),
          .time_unit = memberOr<std::string>(view, "time_unit", has_people ? "s" : "")};
}

void readSettings(const Json& object, const std::string& prefix,
                  std::map<std::string, Setting>& settings) {
  for (const auto& [name, value] : object.items()) {
    const std::string key = prefix + name;
    if (value.is_object()) readSettings(value, key + ".", settings);
    if (key != "variables" && memberOrNull(value, "max").is_number())
      settings[key] = spreadText(value);
    if (value.is_number()) settings[key] = value.get<double>();
    if (value.is_boolean()) settings[key] = value.get<bool>();
    if (value.is_string()) settings[key] = value.get<std::string>();
  }
}

std::optional<Parameter> readParameter(const Json& key) {
  static const std::map<std::string, Parameter::Kind> kKinds{{"number", Parameter::Kind::kNumber},
                                                             {"integer", Parameter::Kind::kInteger},
                                                             {"boolean", Parameter::Kind::kSwitch},
                                                             {"choice", Parameter::Kind::kChoice}};
  const auto kind = kKinds.find(key.at("type"));
  if (kind == kKinds.end()) return std::nullopt;
  const auto slider = memberOr(key, "slider", std::array<double, 2>{});
  return Parameter{.name = key.at("name"),
                   .meaning = textOf(key, "meaning"),
                   .unit = textOf(key, "unit"),
                   .kind = kind->second,
                   .low = slider[0],
                   .high = slider[1],
                   .choices = namesOf(key, "choices"),
                   .laws = namesOf(key, "laws"),
                   .per_species = memberOr(key, "per_species", false),
                   .main = memberOr(key, "main", false)};
}

}  // namespace

const SceneSpecies& Scene::speciesAt(size_t index) const {
  static const SceneSpecies kUnknown;
  return index < species.size() ? species[index] : kUnknown;
}

Scene readScene(const Json& reply) {
  const Json& scenario = reply.at("scenario");
  const Json& safety = memberOrNull(scenario, "safety");
  const Json& map = memberOrNull(scenario, "map");
  const Json& given = memberOrNull(reply, "given");
  const Vec3 origin = scenario.contains("origin") ? readPoint(scenario["origin"]) : Vec3{};
  Scene scene{.description = textOf(scenario, "description"),
              .world = readPoint(scenario.at("world")),
              .origin = origin,
              .obstacles = readThings(memberOrNull(scenario, "obstacles"), origin),
              .goals = readThings(memberOrNull(scenario, "goals"), origin),
              .sources = readThings(memberOrNull(scenario, "sources"), origin),
              .no_fly = readThings(memberOrNull(safety, "no_fly"), origin),
              .zones = readZones(memberOrNull(scenario, "zones"), origin),
              .gauges = readThings(memberOrNull(scenario, "gauges"), origin),
              .map = {namesOf(map, "rows"), memberOr(map, "cell_size", 1.0)},
              .has_floor_plan = !memberOrNull(scenario, "floor_plan").is_null(),
              .walls = readWalls(memberOrNull(scenario, "floor_plan")),
              .lists_species = given.contains("species"),
              .file_text = toText(given, 2) + "\n"};
  if (const Json& arena = memberOrNull(scenario, "arena"); !arena.is_null())
    scene.arena = readThing(arena, origin);
  if (const Json& fence = memberOrNull(safety, "geofence"); !fence.is_null()) {
    scene.geofence = readThing(fence, origin);
  }
  for (const auto& variable : memberOrNull(scenario, "variables").items())
    scene.variables.push_back("variables." + variable.key());
  readSettings(scenario, "", scene.settings);
  for (const Json& item : scenario.at("species")) {
    const SceneSpecies& species = scene.species.emplace_back(readSpecies(item, origin));
    readSettings(item, "species." + species.name + ".", scene.settings);
  }
  scene.view = readView(memberOrNull(scenario, "view"), scene.speciesAt(0).law == "pedestrian");
  return scene;
}

DaemonDescription readCatalogue(const Json& reply) {
  DaemonDescription catalogue;
  for (const Json& key : reply.at("keys")) {
    if (auto parameter = readParameter(key)) catalogue.parameters.push_back(std::move(*parameter));
  }
  for (const Json& scenario : memberOrNull(reply, "scenarios")) {
    catalogue.scenarios.push_back({scenario.at("name"), textOf(scenario, "description")});
  }
  for (const char* list : {"metrics", "place_metrics"}) {
    for (const Json& metric : memberOrNull(reply, list))
      catalogue.metrics.push_back(
          {metric.at("name"), textOf(metric, "meaning"), textOf(metric, "unit")});
  }
  for (const Json& blank : memberOrNull(reply, "blank_worlds"))
    catalogue.blank_worlds.push_back({blank.at("name"), toText(blank.at("scenario"))});
  return catalogue;
}

DaemonDescription::Entry DaemonDescription::metricNamed(const std::string& name) const {
  const size_t first = name.find('.'), last = name.rfind('.');
  const std::string general = first != last ? name.substr(0, first) + ".NAME" + name.substr(last)
                                            : name.substr(0, name.find(' '));
  const auto found = std::ranges::find(metrics, general, &Entry::name);
  return found == metrics.end() ? Entry() : *found;
}

Inspection readInspection(uint32_t id, const Json& reply, Vec3 origin) {
  Inspection agent{.id = id,
                   .species = reply.at("species"),
                   .position = readPoint(reply.at("position")) - origin,
                   .velocity = readPoint(reply.at("velocity")),
                   .fov = reply.at("fov"),
                   .own = memberOr(reply, "own", std::map<std::string, double>()),
                   .radii = reply.at("radii").get<std::map<std::string, double>>(),
                   .neighbors = reply.at("neighbors").get<std::vector<uint32_t>>()};
  if (const Json& energy = memberOrNull(reply, "energy"); !energy.is_null()) {
    agent.energy = energy.get<double>();
  }
  for (const auto& sum : memberOrNull(reply, "sums").items()) {
    for (const Json& part : sum.value())
      agent.sums[sum.key()].push_back(part.is_null() ? NAN : part.get<double>());
  }
  for (const auto& [rule, force] : reply.at("forces").items())
    agent.forces[rule] = readPoint(force);
  std::ranges::sort(agent.neighbors);
  return agent;
}

}  // namespace flockd::viewer
