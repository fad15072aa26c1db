#include "engine/scenario/view_keys.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/json.h"
#include "engine/scenario/scenario.h"
#include "engine/sim/measure/metrics.h"

namespace flockd {
namespace {

using enum Field::Type;

constexpr std::string_view kViewPrefix = "view.";
constexpr size_t kMostViewNames = 64;

// Null if it is not given.
const Json& viewMember(const Json& owner, std::string_view name) {
  return memberOrNull(memberOrNull(owner, "view"), name);
}

// Species, variables and gauges come and go during a run, so a viewer passes over those it lacks.
void checkSliderName(const std::string& name) {
  if (name.starts_with("species.")) return;
  constexpr std::array kControlled{kNumber, kInteger, kBoolean, kChoice};
  const KeyFacts* key = lookUpKey(name, false, "");
  if (key == nullptr || std::ranges::count(kControlled, key->field.type) == 0)
    throw InputError("bad_value", fmt::format("'{}' is not a number, switch or choice", name));
}

void checkPlotName(const std::string& name) {
  if (name.starts_with("gauges.") || name.starts_with("goals.") || name == "field.covered") return;
  Names known;
  for (const MetricSpec& metric : metricSpecs()) known.emplace_back(metric.name);
  if (std::ranges::count(known, name) == 0) throw unknownName("metric", name, known);
}

void checkOverlayName(const std::string& name) {
  static const Names kOverlays{"trails", "arrows", "grid", "density", "orbit"};
  if (std::ranges::count(kOverlays, name) == 0) throw unknownName("overlay", name, kOverlays);
}

void checkViewNames(const Json& keys, const char* key, void (*check)(const std::string& name)) {
  const Json& names = viewMember(keys, key);
  try {
    if (names.size() > kMostViewNames)
      throw InputError("limit", fmt::format("it may have at most {} entries", kMostViewNames));
    for (const auto& item : names.items())
      check(names.is_object() ? item.key() : item.value().get<std::string>());
  } catch (const InputError& error) {
    throw error.within(std::string(kViewPrefix) + key);
  }
}

void checkSliderRange(const std::string& name, const Json& range) {
  const auto is_end = [](const Json& end) {
    return end.is_number() && std::abs(end.get<double>()) <= 1e18;
  };
  if (range.is_array() && range.size() == 2 && is_end(range[0]) && is_end(range[1]) &&
      range[0] < range[1])
    return;
  throw InputError("bad_value",
                   fmt::format("view.ranges: '{}' must be a lower and a higher number, not {}",
                               excerpt(name), excerpt(toText(range))));
}

void resolveViewKeys(const auto& table, const Json& own, const Json& top, Json& resolved) {
  for (const KeyFacts& key : table) {
    if (!key.field.name.starts_with(kViewPrefix)) continue;
    const std::string_view name = key.field.name.substr(kViewPrefix.size());
    Json value = viewMember(viewMember(own, name).is_null() ? top : own, name);
    if (value.is_null() && key.fallback) value = *key.fallback;
    memberAt(resolved, key.field.name) = std::move(value);
  }
}

}  // namespace

// clang-format off
Keys<Settings> viewWorldKeys() {
  using K = Key<Settings>;
  return {
      K("view.note", kText, "A few sentences on what to try."),
      K("view.sliders", kNames, "The dotted keys that a viewer shows first as sliders, in order."),
      K("view.ranges", kObject, "The minimum and maximum of the slider, for any dotted key."),
      K("view.plots", kNames, "The metrics that a viewer plots at first."),
      K("view.color_by", kText, "What the agents' colour shows at first: auto, species, heading, speed, energy, light or the name of a state.")
          .byDefault("auto"),
      K("view.overlays", kNames, "Which of trails, arrows, grid, density and orbit are on at first."),
      K("view.camera", kChoice, "What the camera keeps in view: the whole world, the flock, or the flock seen along the axis that it circles.")
          .oneOf({"world", "flock", "axis"}).byDefault("world"),
      K("view.zoom", kNumber, "The zoom factor, relative to the view that view.camera gives.")
          .from(0.25, 1e6).byDefault("1"),
      K("view.yaw", kNumber, "In 3-D, the camera's anticlockwise angle about the z axis. At 0 it looks towards higher y.")
          .in("degrees").from(-360, 360),
      K("view.pitch", kNumber, "In 3-D, how steeply the camera looks down.")
          .in("degrees").from(-89, 89),
      K("view.length_unit", kText, "The name of the unit of length, for labels. With people the default is m."),
      K("view.time_unit", kText, "The name of the unit of time, for labels. With people the default is s."),
  };
}

Keys<Species> viewSpeciesKeys() {
  using K = Key<Species>;
  return {
      K("view.shape", kChoice, "How a viewer draws an agent. With auto, pedestrians look like people, agents with a light like drones, and others like darts.")
          .oneOf({"auto", "dart", "disc", "bird", "fish", "person", "car", "boat", "drone"}).byDefault("auto"),
      K("view.size", kNumber, "The length at which an agent is drawn. By default, it follows from the body or the radii.")
          .in("length").from(1e-9, kLargestLength),
  };
}
// clang-format on

void checkView(const Json& keys) {
  checkViewNames(keys, "sliders", checkSliderName);
  checkViewNames(keys, "ranges", checkSliderName);
  checkViewNames(keys, "plots", checkPlotName);
  checkViewNames(keys, "overlays", checkOverlayName);
  for (const auto& [name, range] : viewMember(keys, "ranges").items())
    checkSliderRange(name, range);
}

void resolveView(const Json& keys, Json& resolved) {
  resolveViewKeys(worldKeys(), keys, keys, resolved);
  resolveViewKeys(speciesKeys(), keys, keys, resolved);
  const bool lists_species = keys.contains("species") && keys["species"].is_array();
  for (size_t i = 0; i < resolved["species"].size(); ++i) {
    resolveViewKeys(speciesKeys(), lists_species ? keys["species"][i] : keys, keys,
                    resolved["species"][i]);
  }
}

}  // namespace flockd
