#include "engine/lab/search/tuned_keys.h"

#include <numeric>

#include "common/error.h"
#include "engine/lab/search/search_setup.h"
#include "engine/scenario/key.h"
#include "engine/scenario/plan.h"
#include "engine/scenario/scenario.h"

namespace flockd {
namespace {

void checkRange(const optimize::Variable& range, const KeyFacts* key) {
  if (key == nullptr ||
      (key->field.type != Field::Type::kInteger && key->field.type != Field::Type::kNumber)) {
    throw InputError("bad_value", "--vary " + range.name + ": only a number can be tuned");
  }
  if (range.name == "seed") {
    throw InputError("bad_value",
                     "--vary seed: the seed cannot be tuned; --seeds averages over several seeds");
  }
  for (const double bound : {range.low, range.high}) {
    checkValue(key->field, bound, "--vary " + range.name);
  }
}

}  // namespace

TunedKeys::TunedKeys(const Json& scenario, const std::vector<std::string>& ranges) {
  Json resolved = resolvedScenario(Plan::read(scenario));
  for (const std::string& text : ranges) {
    const optimize::Variable& range = variables_.emplace_back(parseVariable(text));
    const auto [key, value] = findKey(resolved, range.name);
    checkRange(range, key);
    whole_.push_back(key->field.type == Field::Type::kInteger);
    start_.push_back(value.is_number() ? value.get<double>()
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
