#include "engine/scenario/field.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/error.h"
#include "common/json.h"
#include "engine/scenario/spreads.h"

namespace flockd {
namespace {

using Type = Field::Type;

struct TypeWords {
  std::string_view name, phrase;
};

// In the order of Field::Type.
constexpr std::array<TypeWords, 13> kTypeWords{{
    {"number", "a number"},
    {"integer", "a whole number"},
    {"boolean", "true or false"},
    {"text", "text"},
    {"choice", "one of"},
    {"point", "a list of 2 or 3 numbers"},
    {"points", "a list of points, each a list of 2 or 3 numbers"},
    {"shape", "a shape: an object with \"shape\""},
    {"names", "a list of names"},
    {"ids", "a list of agent ids"},
    {"object", "an object"},
    {"list", "a list"},
    {"any", "anything"},
}};

bool isNumberIn(const Json& value, double min, double max) {
  return value.is_number() && std::isfinite(value.get<double>()) && value.get<double>() >= min &&
         value.get<double>() <= max;
}

bool isWhole(const Json& value) { return std::floor(value.get<double>()) == value.get<double>(); }

bool isListOf(const Json& value, auto fits) {
  return value.is_array() && std::all_of(value.begin(), value.end(), fits);
}

bool isAllowed(const Field& field, const Json& value) {
  const auto in_range = [&](const Json& number) {
    return isNumberIn(number, field.min, field.max);
  };
  const auto is_point = [&](const Json& point) {
    return isListOf(point, in_range) && (point.size() == 2 || point.size() == 3);
  };
  switch (field.type) {
    case Type::kNumber: return in_range(value);
    case Type::kInteger:
      return in_range(value) && isWhole(value) &&
             (!value.is_number_float() || std::abs(value.get<double>()) < 0x1p63);
    case Type::kBoolean: return value.is_boolean();
    case Type::kText: return value.is_string();
    case Type::kChoice:
      return value.is_string() && std::ranges::count(field.choices, value.get<std::string>()) > 0;
    case Type::kPoint: return is_point(value);
    case Type::kPoints: return isListOf(value, is_point);
    case Type::kNames: return isListOf(value, [](const Json& name) { return name.is_string(); });
    case Type::kIds:
      return isListOf(value,
                      [](const Json& id) { return isNumberIn(id, 0, UINT32_MAX) && isWhole(id); });
    case Type::kShape:
    case Type::kObject: return value.is_object();
    case Type::kList: return value.is_array();
    case Type::kAny: break;
  }
  return true;
}

std::string whatIsAllowed(const Field& field) {
  const std::string_view phrase = kTypeWords[static_cast<size_t>(field.type)].phrase;
  if (field.type == Type::kChoice)
    return fmt::format("{} {}", phrase, fmt::join(field.choices, ", "));
  if (std::isfinite(field.min) && std::isfinite(field.max))
    return fmt::format("{} from {} to {}", phrase, field.min, field.max);
  if (std::isfinite(field.min)) return fmt::format("{} of at least {}", phrase, field.min);
  return std::string(phrase);
}

}  // namespace

void checkValue(const Field& field, const Json& value, const std::string& key) {
  if (isAllowed(field, value)) return;
  if (field.takes_spread && value.is_object()) {
    readSpread(field, value, key);
    return;
  }
  throw InputError("bad_value", fmt::format("'{}' must be {}, not {}", key, whatIsAllowed(field),
                                            excerpt(toText(value))));
}

void checkMembers(std::span<const Field> fields, const Json& object, const std::string& prefix) {
  for (const auto& [name, value] : object.items()) {
    const auto field = std::ranges::find(fields, name, &Field::name);
    if (field == fields.end()) {
      std::vector<std::string> known;
      for (const Field& one : fields) known.push_back(prefix + std::string(one.name));
      throw unknownName("key", prefix + name, known);
    }
    checkValue(*field, value, prefix + name);
  }
  for (const Field& field : fields) {
    if (!field.required || object.contains(field.name)) continue;
    throw InputError("missing_key", fmt::format("'{}{}' is missing; it must be {}", prefix,
                                                field.name, whatIsAllowed(field)));
  }
}

Json describe(const Field& field) {
  Json description{{"name", field.name},
                   {"type", kTypeWords[static_cast<size_t>(field.type)].name},
                   {"meaning", field.meaning}};
  if (!field.unit.empty()) description["unit"] = field.unit;
  if (std::isfinite(field.min)) description["min"] = field.min;
  if (std::isfinite(field.max)) description["max"] = field.max;
  if (!field.choices.empty()) description["choices"] = field.choices;
  if (field.required) description["required"] = true;
  if (field.takes_spread) description["spread"] = true;
  return description;
}

}  // namespace flockd
