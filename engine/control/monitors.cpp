#include "engine/control/monitors.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "common/error.h"
#include "engine/control/timeline.h"
#include "engine/scenario/field.h"
#include "engine/scenario/variables.h"

namespace flockd {
namespace {

constexpr size_t kMostMonitors = 100;

const std::vector<Field>& monitorFields() {
  using enum Field::Type;
  static const std::vector<Field> kFields{
      {.name = "name", .type = kText},
      {.name = "when", .type = kText, .required = true},
      {.name = "for", .type = kInteger, .min = 1, .max = 1e15},
      {.name = "every", .type = kInteger, .min = 1, .max = 1e15},
      {.name = "then", .type = kObject}};
  return kFields;
}

}  // namespace

std::string monitorName(const Json& monitor) { return monitor.value("name", monitor.at("when")); }

Monitors::Monitors(const Json& scenario, const Settings& settings) {
  const auto list = scenario.find("monitors");
  if (list == scenario.end()) return;
  if (list->size() > kMostMonitors) {
    throw InputError("limit", fmt::format("a run may have at most {} monitors", kMostMonitors));
  }
  scope_ = FormulaScope(settings);
  std::set<std::string> names;
  for (const Json& entry : *list) {
    try {
      monitors_.push_back(read(entry, settings.variables));
    } catch (const InputError& error) {
      throw error.within(fmt::format("monitors[{}]", monitors_.size()));
    }
    if (!names.insert(monitorName(entry)).second) {
      throw InputError("bad_value",
                       fmt::format("two monitors have the name '{}'", excerpt(monitorName(entry))));
    }
  }
}

Monitors::Monitor Monitors::read(const Json& given, const Variables& variables) const {
  checkValue({.type = Field::Type::kObject}, given, "a monitor");
  Json entry = membersWithNumbers(given, monitorFields(), variables, "");
  checkMembers(monitorFields(), entry, "");
  if (entry.contains("then")) checkOwnCommand(entry["then"], variables);
  return {given, scope_.parse(entry["when"]), entry.value("for", uint64_t{1}),
          entry.value("every", uint64_t{1}), entry.value("then", Json())};
}

bool Monitors::suit(const Settings& settings) const {
  return monitors_.empty() || scope_.names() == FormulaScope(settings).names();
}

std::vector<Monitors::Reading> Monitors::check(const World& world) {
  std::vector<Reading> readings;
  Passes passes = kNoPasses;
  for (size_t i = 0; i < monitors_.size(); ++i) {
    if (world.tick() % monitors_[i].every != 0) continue;
    readings.push_back({i});
    scope_.addPassesFor(monitors_[i].condition, passes);
  }
  if (readings.empty()) return readings;
  const std::vector<double> values = scope_.measure(world, passes);
  for (Reading& reading : readings) {
    reading.values = valuesIfHolds(monitors_[reading.monitor].condition, values);
  }
  return readings;
}

Json Monitors::valuesIfHolds(Formula& condition, const std::vector<double>& values) const {
  if (!holds(condition, values)) return {};
  Json seen = Json::object();
  for (const size_t used : condition.used()) seen[scope_.names()[used]] = values[used];
  return seen;
}

bool Monitors::wouldAct(const std::vector<Reading>& readings) const {
  return std::ranges::any_of(readings, [&](const Reading& reading) {
    const Monitor& monitor = monitors_[reading.monitor];
    return !reading.values.is_null() && monitor.held + monitor.every >= monitor.ticks &&
           monitor.given.contains("then");
  });
}

std::vector<Monitors::Alarm> Monitors::count(const std::vector<Reading>& readings) {
  std::vector<Alarm> alarms;
  for (const Reading& reading : readings) {
    Monitor& monitor = monitors_[reading.monitor];
    monitor.held = reading.values.is_null() ? 0 : monitor.held + monitor.every;
    if (monitor.held < monitor.ticks) continue;
    monitor.held = 0;
    alarms.push_back({monitorName(monitor.given), reading.values, monitor.command});
  }
  return alarms;
}

Json Monitors::held() const {
  Json held = Json::object();
  for (const Monitor& monitor : monitors_) held[monitorName(monitor.given)] = monitor.held;
  return held;
}

void Monitors::resume(const Json& held) {
  for (Monitor& monitor : monitors_) monitor.held = held.at(monitorName(monitor.given));
}

void Monitors::takeOverFrom(const Monitors& earlier) {
  for (Monitor& monitor : monitors_) {
    const auto same = std::ranges::find(earlier.monitors_, monitor.given, &Monitor::given);
    if (same != earlier.monitors_.end()) monitor.held = same->held;
  }
}

}  // namespace flockd
