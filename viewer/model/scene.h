#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/json_fwd.h"
#include "common/shape.h"
#include "viewer/model/geometry.h"
#include "viewer/model/palette.h"
#include "viewer/model/scene_view.h"

// The daemon's replies, as the viewer uses them. A reader throws if a reply is not of its form.
namespace flockd::viewer {

// An empty value stands for a key that is not set.
using Setting = std::variant<std::monostate, double, bool, std::string>;

struct SceneSpecies {
  bool isPerson() const { return law == "pedestrian"; }

  std::string name, law;
  Color color = palette::kBlue;
  double count = 0, max_speed = 1, perception_radius = 50, separation_radius = 20;
  double body_radius = 0;  // 0 for an agent that is a point
  bool chases = false, loops = false;
  std::optional<AgentShape> shape;
  std::optional<double> drawn_length;
  std::vector<Vec3> waypoints;
  std::optional<Vec3> home;
};

// One formula of a species, under a key such as "formula.sums" or "force".
constexpr std::array<const char*, 4> kTermKeys{"formula.sums", "formula.means", "formula.nearest",
                                               "formula.let"};
struct FormulaRow {
  bool operator==(const FormulaRow&) const = default;
  bool isTerm() const { return std::ranges::count(kTermKeys, key) > 0; }

  std::string key;
  std::string name = {};  // of a term
  std::string text = {};
};

struct SceneThing {
  uint64_t id = 0;  // of a zone, its index
  std::string name;
  Shape shape;
  std::vector<Trapezoid> filling;  // of a polygon
};

struct GridMap {
  std::vector<std::string> rows;
  double cell_size = 1;

  static bool isWall(char cell) { return cell != '.' && cell != 'G' && cell != 'S'; }
  bool operator==(const GridMap&) const = default;
};

// The reply to `get`. As in a frame, positions are measured from the origin.
struct Scene {
  // A frame may name a species a moment before the scene does.
  const SceneSpecies& speciesAt(size_t index) const;

  std::string description;
  SceneView view;
  Vec3 world, origin;
  std::vector<SceneSpecies> species;
  std::vector<SceneThing> obstacles, goals, sources, no_fly, zones, gauges;
  std::optional<SceneThing> arena, geofence;
  GridMap map;
  bool has_floor_plan = false;    // then y is upwards, as in the drawing that it came from
  std::vector<SceneThing> walls;  // of a floor plan
  std::vector<std::string> variables;
  std::map<std::string, Setting> settings;  // by dotted key
  bool lists_species = false;               // otherwise its one species has the top-level keys
  std::string file_text;                    // a scenario file that starts this world
};

struct Parameter {
  enum class Kind { kNumber, kInteger, kSwitch, kChoice };

  std::string name, meaning, unit;
  Kind kind = Kind::kNumber;
  double low = 0, high = 0;  // of its slider; equal if it has none
  std::vector<std::string> choices, laws;
  bool per_species = false, main = false;
};

// The reply to `describe`.
struct DaemonDescription {
  struct Entry {
    std::string name, meaning, unit = {};
  };
  struct BlankWorld {
    std::string name, scenario;  // as JSON
  };

  // Also for one of a gauge or goal, or one axis of a point. It is empty for an unknown one.
  Entry metricNamed(const std::string& name) const;

  std::vector<Parameter> parameters;
  std::vector<Entry> scenarios, metrics;
  std::vector<BlankWorld> blank_worlds;
};

// The reply to `inspect`.
struct Inspection {
  uint32_t id = 0;
  std::string species;
  Vec3 position, velocity;
  std::optional<double> energy;
  double fov = 360;
  std::map<std::string, double> own, radii;
  std::map<std::string, std::vector<double>> sums;  // a number, or one for each axis
  std::map<std::string, Vec3> forces;
  std::vector<uint32_t> neighbors;  // sorted
};

Scene readScene(const Json& reply);
DaemonDescription readCatalogue(const Json& reply);
Inspection readInspection(uint32_t id, const Json& reply, Vec3 origin);

}  // namespace flockd::viewer
