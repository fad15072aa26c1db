#include "engine/lab/tune_keys.h"

#include <fmt/core.h>

#include <numeric>

#include "common/error.h"
#include "common/json.h"
#include "engine/control/command.h"
#include "engine/control/run.h"
#include "engine/lab/optimize_setup.h"

namespace flockd {
namespace {

// The part of a resolved scenario that holds a key, and the key's name within that part.
std::pair<const Json*, std::string> holderOf(const Json& resolved, const std::string& key) {
  std::vector<std::string> names;
  for (const Json& species : resolved.at("species")) {
    names.push_back(species.at("name"));
    const std::string prefix = "species." + names.back() + ".";
    if (key.starts_with(prefix)) return {&species, key.substr(prefix.size())};
  }
  if (!key.starts_with("species.")) return {&resolved, key};
  const std::string rest = key.substr(key.find('.') + 1);
  throw unknownName("species", rest.substr(0, rest.find('.')), names);
}

Json declarationOf(const std::string& name) {
  const Json described = describeAll({});
  std::vector<std::string> known;
  for (const Json& key : described.at("keys")) {
    if (key.at("name") == name) return key;
    known.push_back(key.at("name"));
  }
  throw unknownName("key", name, known);
}

void checkRange(const optimize::Variable& range, const Json& declaration) {
  const auto refuse = [&](const std::string& why) {
    throw InputError("bad_value", fmt::format("--vary {}: {}", range.name, why));
  };
  const bool whole = declaration.at("type") == "integer";
  if (!whole && declaration.at("type") != "number") refuse("only a number can be tuned");
  if (range.name == "seed") refuse("the seed is no setting; --seeds averages over several");
  if (whole && (range.low != std::floor(range.low) || range.high != std::floor(range.high))) {
    refuse("the bounds must be whole numbers");
  }
  const double least = declaration.value("min", range.low),
               most = declaration.value("max", range.high);
  if (range.low < least) refuse(fmt::format("it cannot be below {}", least));
  if (range.high > most) refuse(fmt::format("it cannot be above {}", most));
}

}  // namespace

TunedKeys::TunedKeys(const Json& scenario, const std::vector<std::string>& ranges) {
  const Json resolved = Run(scenario).apply({{"cmd", "get"}}).at("scenario");
  for (const std::string& text : ranges) {
    const optimize::Variable& range = variables_.emplace_back(parseVariable(text));
    auto [holder, name] = holderOf(resolved, range.name);
    const Json declaration = declarationOf(name);
    checkRange(range, declaration);
    whole_.push_back(declaration.at("type") == "integer");

    std::ranges::replace(name, '.', '/');
    const Json::json_pointer place("/" + name);
    const bool has_value = holder->contains(place) && holder->at(place).is_number();
    start_.push_back(has_value ? holder->at(place).get<double>()
                               : std::midpoint(range.low, range.high));
  }
}

Json TunedKeys::valuesAt(std::span<const double> point) const {
  Json values = Json::object();
  for (size_t d = 0; d < point.size(); ++d) {
    values[variables_[d].name] = whole_[d] ? Json(std::llround(point[d])) : Json(point[d]);
  }
  return values;
}

}  // namespace flockd
