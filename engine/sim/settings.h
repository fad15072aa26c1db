#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/shape.h"
#include "common/space.h"
#include "engine/sim/formulas/params.h"
#include "engine/sim/rules/rule.h"
#include "engine/sim/show/script.h"
#include "engine/sim/state/network.h"
#include "engine/sim/state/scenery.h"
#include "engine/sim/state/spread.h"
#include "engine/sim/tasks/task_settings.h"

// Units, defaults, ranges and meanings are declared in engine/scenario/*_keys.cpp, which also fill
// these structures. The simulation trusts them.
namespace flockd {

using Names = std::vector<std::string>;
using Variables = std::map<std::string, double>;

// The keys of `formula`, as they were typed.
using NamedFormulas = std::map<std::string, std::string>;
struct StateText {
  bool operator==(const StateText&) const = default;

  std::string start = "0";
  std::optional<std::string> update;
  std::optional<std::array<double, 2>> range;
};
using StateTexts = std::map<std::string, StateText>;
struct RuleTexts {
  bool operator==(const RuleTexts&) const = default;

  std::optional<NamedFormulas> sums, means, nearest, let;
  std::optional<std::string> acceleration, velocity;
  std::optional<StateTexts> state;
};

struct Species : NumericKeys {
  std::string name;
  std::string color;
  uint64_t count = 0;
  std::optional<Shape> start;
  Law law{};
  std::optional<double> max_turn_rate;

  std::optional<Names> flocks_with, keeps_clear_of;
  Names chases, flees;

  std::optional<std::string> goal;
  std::vector<Vec3> waypoints;
  bool loop_waypoints = false;
  std::optional<Vec3> direction, home;
  uint64_t party_size = 1;

  std::optional<Network> network;
  std::optional<std::string> formation;
  std::shared_ptr<const std::vector<Vec3>> slots;  // the points of that figure

  RuleTexts formula;
  std::optional<std::string> force;
  std::shared_ptr<const Rule> law_rule, force_rule, start_rule;  // those compiled; null if unused

  std::vector<OwnKey> own_keys;  // those that have a spread
  Role role;

  bool hasRoute() const { return goal || !waypoints.empty(); }
  const OwnKey* ownKey(double NumericKeys::*member) const;  // null if that key has no spread
};

struct Safety {
  std::optional<double> min_distance;
  std::optional<Shape> geofence;
  std::vector<Shape> no_fly;
  std::optional<double> max_climb_rate;

  bool isOn() const { return min_distance || geofence || !no_fly.empty() || max_climb_rate; }
  bool operator==(const Safety&) const = default;
};

struct Sensing {
  double position_error = 0, loss = 0;
  uint64_t delay_ticks = 0;
  std::optional<double> max_acceleration;
  double smoothing = 0;

  // Then agents know each other by their reports, and not by the truth.
  bool goesByReports() const { return position_error > 0 || loss > 0 || delay_ticks > 0; }
};

using GaugeLine = std::array<Vec3, 2>;

struct Gauge {
  std::string name;
  std::optional<GaugeLine> line;
  Shape area;  // if it has no line
};

struct Settings {
  std::string description;
  Vec3 world;   // z is 0 in 2-D
  Vec3 origin;  // in the user's coordinates; every other point is measured from it
  Boundary boundary_mode = Boundary::kWrapping;
  double boundary_margin = 0, boundary_weight = 0;
  uint64_t seed = 0;
  double dt = 0;
  std::optional<double> path_cell_size;
  std::vector<Species> species;  // at least one
  std::optional<Shape> arena;
  Scenery scenery;
  std::vector<SpeedZone> zones;
  Safety safety;
  Sensing sensing;
  std::map<std::string, std::shared_ptr<const Figure>> figures;
  ShowScript show;
  Variables variables;
  std::vector<StateColumn> states;  // of all species
  std::vector<Gauge> gauges;
  FieldSettings field;
  uint64_t episode_ticks = 0;
  uint64_t document_bytes = 0;  // what its keys, figures and timeline take as JSON in memory

  Space space() const { return {world, boundary_mode == Boundary::kWrapping, origin}; }

  // The sum of the species' counts.
  uint64_t count() const;

  // The most that a zone multiplies a speed by, and at least 1.
  double highestSpeedFactor() const;

  // Throws InputError if there is none.
  uint32_t speciesNamed(const std::string& name) const;
};

}  // namespace flockd
