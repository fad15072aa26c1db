#include "viewer/feed/remote_control.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <utility>

#include "common/json.h"
#include "protocol/scenario_file.h"
#include "viewer/clock.h"
#include "viewer/model/numbers.h"

namespace flockd::viewer {
namespace {

constexpr double kAttractorSeconds = 2, kAttractorRenewalSeconds = 0.25;
constexpr double kFewestAttractorTicks = 10;
constexpr double kFoodAmount = 20;

// The value of a dotted key in a scenario, or null. A species' name may hold dots.
Json givenValue(const Json& owner, const std::string& key) {
  if (owner.contains(key)) return owner[key];
  if (!owner.is_structured()) return {};
  for (const auto& item : owner.items()) {
    const std::string prefix =
        (owner.is_array() ? item.value().value("name", "") : item.key()) + ".";
    if (!key.starts_with(prefix)) continue;
    if (Json value = givenValue(item.value(), key.substr(prefix.size())); !value.is_null())
      return value;
  }
  return {};
}

}  // namespace

std::string speciesKey(const Scene& scene, const std::string& species,
                       const std::string& parameter) {
  return scene.lists_species ? "species." + species + "." + parameter : parameter;
}

RemoteControl::RemoteControl(Channel& channel, WatchedRun& watched)
    : channel_(channel),
      watched_(watched),
      name_(fmt::format("pointer-{:08x}", std::random_device()())) {}

void RemoteControl::edit(Json command, Channel::Handlers handlers) {
  command["undo"] = fmt::format("{}-{}", name_, gestures_);
  channel_.send(command, std::move(handlers));
}

void RemoteControl::undo() { channel_.send({{"cmd", "undo"}}, {}); }
void RemoteControl::redo() { channel_.send({{"cmd", "redo"}}, {}); }

void RemoteControl::rewind(uint64_t tick) {
  if (!watched_.paused) {
    channel_.send({{"cmd", "pause"}}, {});
    watched_.latest_tick = watched_.frame->tick;  // until the next status
  } else if (tick == watched_.frame->tick && !channel_.isBusy("rewind")) {
    return;
  }
  edit({{"cmd", "rewind"}, {"tick", tick}}, {.slot = "rewind"});
}

void RemoteControl::togglePause() {
  channel_.send({{"cmd", watched_.paused ? "resume" : "pause"}}, {});
}

void RemoteControl::step() { channel_.send({{"cmd", "step"}, {"n", 1}}, {.slot = "step"}); }

void RemoteControl::restart(bool new_seed) {
  Json command{{"cmd", "reset"}};
  if (new_seed) command["seed"] = std::random_device()();
  edit(command, {.slot = "reset"});
}

void RemoteControl::setRate(double hz) {
  channel_.send({{"cmd", "rate"}, {"hz", hz}}, {.slot = "rate"});
}

void RemoteControl::set(const std::string& key, const Setting& value) {
  Json given;
  if (const auto* number = std::get_if<double>(&value)) {
    const bool whole = std::abs(*number) < 0x1p53 && *number == std::floor(*number);
    given = whole ? Json(static_cast<int64_t>(*number)) : Json(*number);
  }
  if (const auto* on = std::get_if<bool>(&value)) given = *on;
  if (const auto* text = std::get_if<std::string>(&value)) given = *text;
  edit({{"cmd", "set"}, {"values", {{key, given}}}}, {.slot = "set " + key});
}

void RemoteControl::setAsOpened(const std::string& key) {
  const Json value = givenValue(parseJson(watched_.opened_file_text, kMaxWrittenJsonDepth), key);
  edit({{"cmd", "set"}, {"values", {{key, value}}}}, {.slot = "set " + key});
}

void RemoteControl::setFormulas(const std::string& species, std::span<const FormulaRow> rows,
                                Channel::Refusal refused) {
  const auto key = [&](const std::string& name) {
    return speciesKey(watched_.scene, species, name);
  };
  Json values{{key("force"), nullptr}};
  if (std::ranges::any_of(rows, [](const FormulaRow& row) { return row.key != "force"; })) {
    values.update({{key("law"), "formula"},
                   {key("formula.acceleration"), nullptr},
                   {key("formula.velocity"), nullptr}});
    // A species with none of its own would take those of the top level.
    for (const char* terms : kTermKeys)
      values[key(terms)] = watched_.scene.lists_species ? Json::object() : Json();
  }
  for (const FormulaRow& row : rows) {
    if (!row.text.empty())
      (row.isTerm() ? values[key(row.key)][row.name] : values[key(row.key)]) = row.text;
  }
  edit({{"cmd", "set"}, {"values", values}}, {.refused = std::move(refused)});
}

void RemoteControl::load(const Json& command) {
  watched_.expects_scenario = true;
  const auto refused = [this](const std::string& message) {
    watched_.expects_scenario = false;
    watched_.notices.warn(message);
  };
  edit(command, {.refused = refused, .slot = "scenario"});
}

void RemoteControl::loadScenario(const std::string& name) {
  load({{"cmd", "load_scenario"}, {"name", name}});
}

void RemoteControl::loadBlank(const DaemonDescription::BlankWorld& blank) {
  channel_.send({{"cmd", "pause"}}, {});
  load({{"cmd", "load_scenario"}, {"scenario", parseJson(blank.scenario)}});
}

void RemoteControl::loadFile(const std::filesystem::path& path) { load(commandToLoad(path)); }

void RemoteControl::spawn(const std::string& species, Vec3 position, int count) {
  edit({{"cmd", "spawn"}, {"count", count}, {"species", species}, {"position", point(position)}});
}

void RemoteControl::addGroup(const std::string& species, const Shape& region, uint64_t count) {
  edit({{"cmd", "add_group"}, {"species", species}, {"region", toJson(region)}, {"count", count}});
}

void RemoteControl::removeAgents(const std::vector<uint32_t>& ids) {
  edit({{"cmd", "remove"}, {"ids", ids}});
}

void RemoteControl::releasePredator(Vec3 position) {
  edit({{"cmd", "release_predator"}, {"position", point(position)}});
}

void RemoteControl::addObstacle(const Shape& shape) {
  edit({{"cmd", "add_obstacle"}, {"obstacle", toJson(shape)}});
}

void RemoteControl::addWall(std::span<const Vec3> along, double thickness) {
  edit({{"cmd", "add_wall"}, {"points", points(along)}, {"thickness", thickness}});
}

void RemoteControl::cutWalls(const Box& gap, Channel::Refusal refused) {
  edit({{"cmd", "cut_walls"}, {"from", pointAnywhere(gap.min)}, {"to", pointAnywhere(gap.max)}},
       {.refused = std::move(refused)});
}

void RemoteControl::setGoal(const std::string& species, const Shape& region) {
  edit({{"cmd", "set_goal"}, {"species", species}, {"region", toJson(region)}});
}

void RemoteControl::addExit(const std::string& species, const Shape& region) {
  edit({{"cmd", "add_exit"}, {"species", species}, {"region", toJson(region)}});
}

void RemoteControl::addSource(const std::string& species, const Shape& region, double rate) {
  Json source = toJson(region);
  source.update({{"species", species}, {"rate", rate}});
  edit({{"cmd", "add_source"}, {"source", source}});
}

void RemoteControl::addZone(const Shape& region, double speed_factor) {
  Json zone = toJson(region);
  zone["speed_factor"] = speed_factor;
  edit({{"cmd", "add_zone"}, {"zone", zone}});
}

void RemoteControl::addGauge(const Shape& shape) {
  edit(
      {{"cmd", "add_gauge"},
       {"gauge", shape.points.size() == 2 ? Json{{"line", points(shape.points)}} : toJson(shape)}});
}

void RemoteControl::dropFood(Vec3 position) {
  edit({{"cmd", "add_food"}, {"food", {{"position", point(position)}, {"amount", kFoodAmount}}}});
}

void RemoteControl::moveThing(const std::string& kind, uint64_t id, Vec3 center) {
  edit({{"cmd", "move_" + kind}, {kind + "_id", id}, {"position", point(center)}},
       {.slot = fmt::format("move {} {}", kind, id)});
}

void RemoteControl::removeThing(const std::string& kind, const SceneThing& thing) {
  if (kind == "gauge") return edit({{"cmd", "remove_gauge"}, {"name", thing.name}});
  edit({{"cmd", "remove_" + kind}, {kind == "zone" ? "index" : kind + "_id", thing.id}});
}

// It leaves nothing behind, so there is nothing to undo.
void RemoteControl::holdAttractor(Vec3 position, double strength, double radius) {
  const double now = secondsNow();
  if (!holds_attractor_) {
    const double rate = std::max(watched_.tick_rate, watched_.target_rate);
    const auto ticks = std::llround(std::max(kFewestAttractorTicks, kAttractorSeconds * rate));
    const Json attractor{{"name", name_},
                         {"position", point(position)},
                         {"strength", strength},
                         {"radius", radius},
                         {"lifetime", ticks}};
    channel_.send({{"cmd", "add_attractor"}, {"attractor", attractor}, {"undo", false}}, {});
    holds_attractor_ = true;
  } else if (position == attractor_place_ &&
             now < attractor_renewed_at_ + kAttractorRenewalSeconds) {
    return;
  } else if (channel_.isBusy("attractor")) {
    return;
  } else {
    // It is gone if it ran out or the run began again, and the next call adds it anew.
    channel_.send(
        {{"cmd", "move_attractor"},
         {"name", name_},
         {"position", point(position)},
         {"undo", false}},
        {.refused = [this](const std::string&) { holds_attractor_ = false; }, .slot = "attractor"});
  }
  attractor_place_ = position;
  attractor_renewed_at_ = now;
}

void RemoteControl::releaseAttractor() {
  if (!std::exchange(holds_attractor_, false)) return;
  channel_.send({{"cmd", "remove_attractor"}, {"name", name_}, {"undo", false}},
                {.refused = Channel::ignore});
}

// In the user's coordinates, and to about six digits of the world's size, so that a saved scenario
// reads well.
Json RemoteControl::pointAnywhere(Vec3 position) const {
  const Vec3 world = watched_.scene.world;
  const double per_unit = std::pow(10, std::max(2.0, 5 - std::floor(std::log10(world.x))));
  Json coordinates = Json::array();
  for (int axis = 0; axis < (world.z > 0 ? 3 : 2); ++axis) {
    const double low = watched_.scene.origin[axis];
    const double rounded = std::round((low + position[axis]) * per_unit) / per_unit;
    const bool is_inside = position[axis] >= 0 && position[axis] <= world[axis];
    coordinates.push_back(is_inside ? std::clamp(rounded, low, low + world[axis]) : rounded);
  }
  return coordinates;
}

Json RemoteControl::point(Vec3 position) const {
  return pointAnywhere(closestPoint(Box{{}, watched_.scene.world}, position));
}

Json RemoteControl::points(std::span<const Vec3> positions) const {
  Json list;
  for (const Vec3 position : positions) list.push_back(pointAnywhere(position));
  return list;
}

Json RemoteControl::toJson(const Shape& shape) const {
  if (shape.kind == Shape::Kind::kPolygon)
    return {{"shape", "polygon"}, {"points", points(shape.points)}};
  if (shape.kind == Shape::Kind::kBox)
    return {{"shape", "box"}, {"min", point(shape.box.min)}, {"max", point(shape.box.max)}};
  return {{"shape", watched_.scene.world.z > 0 ? "sphere" : "circle"},
          {"center", point(shape.center)},
          {"radius", roundedToDigits(shape.radius, 3)}};
}

}  // namespace flockd::viewer
