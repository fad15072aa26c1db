#include "engine/scenario/key.h"

#include "common/json.h"

namespace flockd {

std::shared_ptr<const Json> parsedDefault(std::string_view text) {
  return std::make_shared<Json>(parseValue(text));
}

Json describe(const KeyFacts& key) {
  Json description = describe(key.field);
  description["default"] = key.fallback && !key.has_law_defaults ? *key.fallback
                           : key.default_words.empty()           ? Json()
                                                                 : Json(key.default_words);
  description["main"] = key.is_main;
  if (key.slider[0] < key.slider[1]) description["slider"] = key.slider;
  for (const LawFacts& law : lawFacts()) {
    if (law.reads(key.field.name)) description["laws"].push_back(law.name);
  }
  return description;
}

}  // namespace flockd
