#include "engine/scenario/rule_keys.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/json.h"
#include "engine/scenario/checks.h"
#include "engine/scenario/key.h"

namespace flockd {
namespace {

constexpr size_t kMostNamedFormulas = 64, kMostNamedBytes = 100'000;

template <class T>
std::function<Slot(Species&)> inFormula(T RuleTexts::*member) {
  return [=](Species& species) { return Slot(&(species.formula.*member)); };
}

std::string formulaIn(const Json& value, const std::string& key) {
  if (value.is_number()) return toText(value);
  checkValue({.type = Field::Type::kText}, value, key);
  return value;
}

// Calls read(entry, its key) for each.
template <class T>
std::map<std::string, T> readNamed(const Json& value, const std::string& key, auto read) {
  if (value.size() > kMostNamedFormulas || toText(value).size() > kMostNamedBytes) {
    throw InputError("limit", fmt::format("'{}' may have at most {} entries and {} characters", key,
                                          kMostNamedFormulas, kMostNamedBytes));
  }
  std::map<std::string, T> all;
  for (const auto& [name, entry] : value.items()) {
    checkFormulaName(name, "in " + key + ", the entry");
    all[name] = read(entry, key + "." + name);
  }
  return all;
}

StateText readState(const Json& value, const std::string& key) {
  using enum Field::Type;
  constexpr double kLargestRange = 1e30;
  static const std::vector<Field> kFields{
      {"start", kAny}, {"update", kAny}, {"range", kPoint, "", "", -kLargestRange, kLargestRange}};
  checkValue({.type = kObject}, value, key);
  checkMembers(kFields, value, key + ".");
  StateText state;
  if (value.contains("start")) state.start = formulaIn(value["start"], key + ".start");
  if (value.contains("update")) state.update = formulaIn(value["update"], key + ".update");
  if (!value.contains("range")) return state;
  const Json& range = value["range"];
  if (range.size() != 2 || !(range[0] < range[1])) {
    throw InputError("bad_value",
                     fmt::format("'{}.range' must be a lower and a higher number", key));
  }
  state.range = {range[0], range[1]};
  return state;
}

}  // namespace

// clang-format off
Keys<Species> ruleKeys() {
  using enum Field::Type;
  using K = Key<Species>;
  return {
      K("formula.sums", kObject, inFormula(&RuleTexts::sums), "Named formulas, each summed over the neighbours."),
      K("formula.means", kObject, inFormula(&RuleTexts::means), "Named formulas, each averaged over the neighbours."),
      K("formula.nearest", kObject, inFormula(&RuleTexts::nearest), "Named formulas, each evaluated for the nearest neighbour."),
      K("formula.let", kObject, inFormula(&RuleTexts::let), "Named expressions that the other formulas can use."),
      K("formula.acceleration", kText, inFormula(&RuleTexts::acceleration), "A formula for the acceleration. Setting it makes formula the default law.").in("length/time^2"),
      K("formula.velocity", kText, inFormula(&RuleTexts::velocity), "A formula for the next velocity, instead of an acceleration.").in("length/time"),
      K("formula.state", kObject, inFormula(&RuleTexts::state), "Numbers that each agent keeps, each with a start, an update and a range."),
      K("force", kText, &Species::force, "A formula for an extra acceleration, under any law.").in("length/time^2"),
  };
}
// clang-format on

NamedFormulas readNamedFormulas(const Json& value, const std::string& key) {
  return readNamed<std::string>(value, key, formulaIn);
}

StateTexts readStates(const Json& value, const std::string& key) {
  return readNamed<StateText>(value, key, readState);
}

Json toJson(const StateTexts& states) {
  Json all = Json::object();
  for (const auto& [name, state] : states) {
    all[name]["start"] = state.start;
    if (state.update) all[name]["update"] = *state.update;
    if (state.range) all[name]["range"] = *state.range;
  }
  return all;
}

Law formulaLaw() {
  const auto reads_it = [](const LawFacts& law) { return law.reads("formula.acceleration"); };
  return static_cast<Law>(std::ranges::find_if(lawFacts(), reads_it) - lawFacts().begin());
}

}  // namespace flockd
