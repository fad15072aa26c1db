#include "engine/scenario/variables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/formula.h"
#include "common/json.h"
#include "engine/scenario/checks.h"
#include "engine/scenario/key.h"
#include "engine/scenario/scenario.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

using enum Field::Type;

constexpr size_t kMostVariables = 256;

double valueOfFormula(const std::string& text, const Variables& variables, const std::string& key) {
  stopIfAbandoned();
  try {
    const Names used = Formula::namesIn(text);
    std::vector<double> values;
    for (const std::string& name : used) {
      const auto found = variables.find(withoutVariablePrefix(name));
      if (found == variables.end()) {
        Names known;
        for (const auto& variable : variables) known.push_back(variable.first);
        throw unknownName("variable", name, known);
      }
      values.push_back(found->second);
    }
    const double value = Formula(text, used, Formula::Math::kSameBits).evaluate(values);
    if (std::isfinite(value)) return value + 0.0;
    throw InputError("bad_value", fmt::format("'{}' gives {}", excerpt(text), value));
  } catch (const InputError& error) {
    throw error.within(key);
  }
}

// Within points, shapes and lists, only these members hold words.
bool holdsWords(const std::string& member) {
  return member == "shape" || member == "name" || member == "figure" || member == "color";
}

void putNumbersIn(Json& value, const Variables& variables, const std::string& key) {
  if (value.is_string()) value = valueOfFormula(value, variables, key);
  if (!value.is_structured()) return;
  for (const auto& item : value.items()) {
    if (holdsWords(item.key()) || item.value().is_number()) continue;
    putNumbersIn(item.value(), variables,
                 value.is_array() ? key + "[" + item.key() + "]" : key + "." + excerpt(item.key()));
  }
}

void putNumbersInKeys(Json& object, const std::string& group, const std::string& owner,
                      const Variables& variables) {
  if (!object.is_object()) return;  // it is refused later
  for (const auto& item : object.items()) {
    const std::string name = group + item.key();
    Json& value = item.value();
    if (name == "name" || name == "monitors") continue;
    const KeyFacts* facts = lookUpKey(name, !owner.empty(), owner);
    if (facts == nullptr) {
      putNumbersInKeys(value, name + ".", owner, variables);
    } else if (name == "species" && value.is_array()) {
      for (Json& species : value) {
        if (!species.contains("name") || !species["name"].is_string()) continue;
        const std::string prefix = "species." + excerpt(species["name"].get<std::string>()) + ".";
        putNumbersInKeys(species, "", prefix, variables);
      }
    } else if (facts->field.type == kList && value.is_array()) {
      putNumbersIn(value, variables, owner + name);
    } else {
      value = valueWithNumbers(value, facts->field, variables, owner + name);
    }
  }
}

// Reads the variables that a formula uses before the formula itself.
void readVariable(const Json& all, const std::string& name, size_t depth, Variables& variables) {
  if (variables.contains(name) || !all.contains(name)) return;
  const std::string key = std::string(kVariablePrefix) + name;
  const Json& value = all[name];
  if (!value.is_string()) {
    checkValue({.type = kNumber}, value, key);
    variables[name] = value.get<double>() + 0.0;
    return;
  }
  if (depth == all.size()) throw InputError("bad_value", "'" + key + "' depends on itself");
  Names used;
  try {
    used = Formula::namesIn(value);
  } catch (const InputError& error) {
    throw error.within(key);
  }
  for (const std::string& other : used)
    readVariable(all, withoutVariablePrefix(other), depth + 1, variables);
  const double number = valueOfFormula(value, variables, key);
  variables[name] = number;
}

}  // namespace

bool isVariableKey(std::string_view key) {
  return key == "variables" || key.starts_with(kVariablePrefix);
}

Variables readVariables(const Json& scenario) {
  const auto all = scenario.find("variables");
  if (all == scenario.end() || all->is_null()) return {};
  checkValue({.type = kObject}, *all, "variables");
  if (all->size() > kMostVariables) {
    throw InputError("limit",
                     fmt::format("'variables' may have at most {} entries", kMostVariables));
  }
  for (const auto& item : all->items()) checkFormulaName(item.key(), "the variable");
  Variables variables;
  for (const auto& item : all->items()) readVariable(*all, item.key(), 0, variables);
  return variables;
}

std::string withoutVariablePrefix(std::string_view name) {
  return std::string(name.substr(name.starts_with(kVariablePrefix) ? kVariablePrefix.size() : 0));
}

Variables byFormulaName(const Variables& variables) {
  Variables both = variables;
  for (const auto& [name, value] : variables) both[std::string(kVariablePrefix) + name] = value;
  return both;
}

Json valueWithNumbers(const Json& value, const Field& field, const Variables& variables,
                      const std::string& key) {
  constexpr std::array kNumeric{kNumber, kInteger, kPoint, kPoints, kShape};
  Json numbers = value;
  if (variables.empty() || std::ranges::count(kNumeric, field.type) == 0) return numbers;
  putNumbersIn(numbers, variables, key);
  if (field.type == kInteger && value.is_string() && std::abs(numbers.get<double>()) < 0x1p63)
    return std::llround(numbers.get<double>());
  return numbers;
}

Json membersWithNumbers(Json object, std::span<const Field> fields, const Variables& variables,
                        const std::string& prefix) {
  if (variables.empty() || !object.is_object()) return object;
  for (const auto& item : object.items()) {
    const auto field = std::ranges::find(fields, item.key(), &Field::name);
    if (field != fields.end()) {
      item.value() = valueWithNumbers(item.value(), *field, variables, prefix + item.key());
    } else if (object.contains("shape") && !holdsWords(item.key())) {
      putNumbersIn(item.value(), variables, prefix + excerpt(item.key()));
    }
  }
  return object;
}

Json keysWithNumbers(const Json& keys, const Variables& variables) {
  Json numbers = keys;
  if (variables.empty()) return numbers;
  putNumbersInKeys(numbers, "", "", variables);
  numbers["variables"] = variables;
  return numbers;
}

}  // namespace flockd
