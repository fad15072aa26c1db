#include "engine/scenario/key.h"

#include "common/json.h"

namespace flockd {

std::shared_ptr<const Json> parsedDefault(std::string_view text) {
  return std::make_shared<Json>(parseValue(text));
}

Json describe(const KeyFacts& key) {
  Json description = describe(key.field);
  description["default"] = key.fallback                ? *key.fallback
                           : key.default_words.empty() ? Json()
                                                       : Json(key.default_words);
  description["main"] = key.is_main;
  if (key.slider[0] < key.slider[1]) description["slider"] = key.slider;
  for (const Law law : key.laws)
    description["laws"].push_back(lawNames()[static_cast<size_t>(law)]);
  return description;
}

}  // namespace flockd
