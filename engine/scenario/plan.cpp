#include "engine/scenario/plan.h"

#include <fmt/core.h>

#include <map>

#include "common/error.h"
#include "common/language/syntax.h"
#include "engine/scenario/checks.h"
#include "engine/scenario/figures.h"
#include "engine/scenario/floor_map.h"
#include "engine/scenario/gauges.h"
#include "engine/scenario/rule_compiler.h"
#include "engine/scenario/rule_keys.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/show_keys.h"
#include "engine/scenario/spreads.h"
#include "engine/scenario/task_keys.h"
#include "engine/scenario/things.h"
#include "engine/scenario/variables.h"
#include "engine/scenario/view_keys.h"
#include "engine/scenario/world_extent.h"

namespace flockd {
namespace {

// Okabe and Ito's colours, which colour-blind people can tell apart.
constexpr std::array kColors{"#56b4e9", "#e69f00", "#009e73", "#cc79a7",
                             "#f0e442", "#d55e00", "#0072b2", "#bbbbbb"};

// The values that an object gives, by dotted name.
using Given = std::map<std::string, const Json*, std::less<>>;

void collect(const Json& object, const std::string& group, const std::string& prefix,
             bool of_species, Given& given) {
  for (const auto& [member, value] : object.items()) {
    const std::string name = group + member;
    if (of_species && name == "name") continue;
    if (member.find('.') != std::string::npos) {
      throw InputError(
          "unknown_key",
          fmt::format(R"(no key '{}{}'; in a scenario, a.b is written "a": {{"b": ...}})", prefix,
                      excerpt(name)));
    }
    const bool is_group = lookUpKey(name, of_species, prefix) == nullptr;
    if (value.is_null()) continue;
    if (is_group) {
      checkValue({.type = Field::Type::kObject}, value, prefix + name);
      collect(value, name + ".", prefix, of_species, given);
    } else {
      given[name] = &value;
    }
  }
}

// Of the top level, with the defaults that a show brings.
Given givenAtTop(const Json& keys) {
  Given given;
  collect(keys, "", "", false, given);
  if (!hasShow(keys)) return given;
  for (const auto& item : showDefaults().items()) given.emplace(item.key(), &item.value());
  return given;
}

const Json* valueOf(const Given& given, std::string_view name) {
  const auto found = given.find(name);
  return found == given.end() ? nullptr : found->second;
}

// The result of a formula is one choice under two keys, and it implies the law.
Given withImpliedKeys(Given given) {
  static const Json kFormulaLaw = factsOf(formulaLaw()).name;
  if (!given.contains("formula.acceleration") && !given.contains("formula.velocity")) return given;
  given.insert(
      {{"law", &kFormulaLaw}, {"formula.acceleration", nullptr}, {"formula.velocity", nullptr}});
  return given;
}

Species readSpecies(const Given& given_own, const Given& given_top, const Space& space,
                    const std::string& prefix) {
  const Given own = withImpliedKeys(given_own), top = withImpliedKeys(given_top);
  Species species;
  const std::string at_top;
  for (const Key<Species>& key : speciesKeys()) {
    const bool is_own = own.contains(key.field.name);
    const Json* given = valueOf(is_own ? own : top, key.field.name);
    // Each species keeps a copy.
    if (given != nullptr && given->is_string() &&
        given->get_ref<const std::string&>().size() > language::kLongestFormula) {
      throw InputError("limit", fmt::format("'{}' is too long; the limit is {} characters",
                                            key.field.name, language::kLongestFormula));
    }
    fill(species, key, given, space, is_own ? prefix : at_top);
    if (given == nullptr) applyLawDefault(species, key);
    noteSpread(species, key, given, space);
  }
  return species;
}

std::vector<Species> readAllSpecies(const Given& top, const Space& space) {
  // Read even where every species overrides it, so that a bad value never lies in wait.
  Species usual = readSpecies({}, top, space, "");
  usual.name = kDefaultSpecies;
  const Json* list = valueOf(top, "species");
  if (list == nullptr) return {usual};
  checkSpeciesCount(list->size());
  std::vector<Species> all;
  for (const Json& entry : *list) {
    const std::string place = fmt::format("species[{}]", all.size());
    checkValue({.type = Field::Type::kObject}, entry, place);
    checkValue({.type = Field::Type::kText}, entry.value("name", Json()), place + ".name");
    const std::string name = entry["name"], prefix = "species." + excerpt(name) + ".";
    Given own;
    collect(entry, "", prefix, true, own);
    all.push_back(readSpecies(own, top, space, prefix));
    all.back().name = name;
  }
  return all;
}

template <class Owner>
void writeKeys(const Owner& owner, const Keys<Owner>& keys, const Space& space, Json& object) {
  for (const Key<Owner>& key : keys) {
    const Slot slot = key.slot(const_cast<Owner&>(owner));  // it is only read
    if (!std::holds_alternative<std::monostate>(slot))
      memberAt(object, key.field.name) = valueIn(slot, key.field, space);
  }
  if constexpr (std::is_same_v<Owner, Species>) writeSpreads(owner, object);
}

bool isScenery(const std::string& key) {
  bool found = key == "map" || key == "floor_plan";
  const Scenery none;
  forEachKind([&](const char* kind, const auto&) { found |= key == listKeyOf(kind); }, none);
  return found;
}

}  // namespace

Plan Plan::read(const Json& scenario, uint64_t& next_id) {
  if (!scenario.is_object())
    throw InputError("bad_value",
                     "a scenario must be a JSON object, not " + excerpt(toText(scenario)));
  const Variables variables = readVariables(scenario);
  Plan plan{
      .scenery = {.map = readMap(scenario, variables), .floor_plan = readFloorPlan(scenario)}};
  readThings(scenario, spaceOf(scenario, variables, plan.scenery), variables, next_id,
             plan.scenery);
  if (plan.scenery.map && scenario["map"].value("cell_size", Json()).is_string())
    plan.keys["map"]["cell_size"] = scenario["map"]["cell_size"];  // the map has only its value
  for (const auto& [key, value] : scenario.items()) {
    if (!isScenery(key) && key != "figures" && key != "timeline") plan.keys[key] = value;
  }
  for (const char* key : {"figures", "timeline"}) plan.set(key, scenario.value(key, Json()));
  return plan;
}

Plan Plan::read(const Json& scenario) {
  uint64_t next_id = 1;
  return read(scenario, next_id);
}

void Plan::set(const std::string& key, const Json& value) {
  if (key != "figures" && key != "timeline") return setKey(keys, key, value);
  if (!value.is_null()) checkValue({.type = Field::Type::kList}, value, key);
  if (key == "figures") {
    const Variables variables = readVariables(keys);
    figures = std::make_shared<Figures>(value, spaceOf(keys, variables, scenery), variables);
    figure_bytes = bytesInMemory(value);
  } else {
    timeline = std::make_shared<Json>(value);
    timeline_bytes = bytesInMemory(value);
  }
}

void Plan::evaluateFormulas() {
  const Variables variables = readVariables(keys);
  evaluateThings(spaceOf(keys, variables, scenery), variables, scenery);
  if (!figures->list().is_null()) set("figures", Json(figures->list()));
}

Settings Plan::settings() const& { return Plan(*this).settings(); }

Settings Plan::settings() && {
  const Variables variables = readVariables(keys);
  const Json numbers = keysWithNumbers(keys, variables);
  const Given given = givenAtTop(numbers);
  const Space space = spaceOf(keys, variables, scenery);
  Settings settings{.world = space.size(),
                    .origin = space.origin(),
                    .scenery = std::move(scenery),
                    .variables = variables};
  for (const Key<Settings>& key : worldKeys())
    fill(settings, key, valueOf(given, key.field.name), space, "");
  if ((settings.scenery.map || settings.scenery.floor_plan || settings.arena) &&
      !given.contains("boundary_mode"))
    settings.boundary_mode = Boundary::kBounce;
  settings.species = readAllSpecies(given, space);
  for (size_t i = 0; i < settings.species.size(); ++i) {
    if (settings.species[i].color.empty()) settings.species[i].color = kColors[i % kColors.size()];
  }
  if (const Json* gauges = valueOf(given, "gauges")) settings.gauges = readGauges(*gauges, space);
  for (const Species& species : settings.species) {
    const double suitable = factsOf(species.law).dt;
    if (suitable > 0 && !given.contains("dt")) settings.dt = std::min(settings.dt, suitable);
  }
  readShow(valueOf(given, "show.sequence"), settings);
  figures->resolve(settings);
  settings.document_bytes = bytesInMemory(keys) + figure_bytes + timeline_bytes;
  checkSettings(settings, given.contains("species"));
  completeTask(settings, given.contains("species"));
  checkView(numbers);
  compileRules(settings, given.contains("species"));
  finishShow(settings);
  return settings;
}

Json Plan::scenario(bool with_ids) const {
  Json scenario = keys;
  if (scenery.map) {
    scenario["map"] = toJson(*scenery.map);
    if (keys.contains("map")) scenario["map"].update(keys["map"]);
  }
  if (scenery.floor_plan) scenario["floor_plan"]["wkt"] = scenery.floor_plan->wkt;
  if (!figures->list().is_null()) scenario["figures"] = figures->list();
  if (!timeline->is_null()) scenario["timeline"] = *timeline;
  writeThings(scenery, spaceOf(keys, readVariables(keys), scenery), {.with_ids = with_ids},
              scenario);
  return scenario;
}

Json resolvedKeys(const Json& keys, const Settings& settings) {
  constexpr double kDrawnDroneSize = 0.6;  // in min_distance
  const Space space = settings.space();
  const Json numbers = keysWithNumbers(keys, settings.variables);
  Json scenario = numbers;
  scenario["world"] = toJson(settings.world, space.dimensions());
  scenario["origin"] = toJson(settings.origin, space.dimensions());
  writeKeys(settings, worldKeys(), space, scenario);
  const Given top = givenAtTop(numbers);
  writeKeys(readSpecies({}, top, space, ""), speciesKeys(), space, scenario);
  Json& list = scenario["species"] = Json::array();
  for (const Species& species : settings.species) {
    list.push_back({{"name", species.name}});
    writeKeys(species, speciesKeys(), space, list.back());
  }
  Json shown = numbers;
  if (settings.show.isOn())
    memberAt(shown, "view.size") = kDrawnDroneSize * *settings.safety.min_distance;
  for (const auto& [name, value] : top) {
    if (name.starts_with("view.")) memberAt(shown, name) = *value;  // with a show's defaults
  }
  resolveView(shown, scenario);
  return scenario;
}

Json resolvedScenario(const Plan& plan) {
  Json scenario = plan.scenario(true);
  const Settings settings = plan.settings();
  scenario.update(resolvedKeys(plan.keys, settings));
  if (settings.variables.empty()) return scenario;
  if (plan.scenery.map) scenario["map"] = toJson(*plan.scenery.map);
  writeThings(plan.scenery, settings.space(), {.with_formulas = false}, scenario);
  return scenario;
}

Json describeKeys() {
  Json keys = Json::array();
  const auto add = [&](const auto& table, bool per_species) {
    for (const KeyFacts& key : table) {
      keys.push_back(describe(key));
      keys.back()["per_species"] = per_species;
    }
  };
  add(worldKeys(), false);
  add(speciesKeys(), true);
  return keys;
}

}  // namespace flockd
