#include "engine/scenario/weights.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/json.h"
#include "engine/scenario/field.h"

namespace flockd {
namespace {

constexpr double kLargestNetworkWeight = 1e4;

void requireList(const Json& list, size_t least, size_t most, std::string_view of_what,
                 const std::string& key) {
  if (list.is_array() && list.size() >= least && list.size() <= most) return;
  throw InputError("bad_value",
                   fmt::format("'{}' must be a list of {}{} {}, not {}", key,
                               least < most ? fmt::format("{} to ", least) : "", most, of_what,
                               list.is_array() ? std::to_string(list.size()) : list.type_name()));
}

}  // namespace

Network readNetwork(const Json& value, const std::string& key) {
  if (value.is_string()) {
    throw InputError("bad_value", fmt::format("'{}' can name a file only as a scenario is loaded; "
                                              "a command must give the object in that file",
                                              key));
  }
  checkValue({.type = Field::Type::kObject}, value, key);
  const std::vector<Field> fields{{.name = "layers", .type = Field::Type::kList, .required = true},
                                  {.name = "about", .type = Field::Type::kAny}};
  checkMembers(fields, value, key + ".");
  const Json& layers = value["layers"];
  requireList(layers, 1, Network::kMostLayers, "layers", key + ".layers");
  size_t inputs = Network::kInputs.size();
  for (size_t i = 0; i < layers.size(); ++i) {
    const std::string name = fmt::format("{}.layers[{}]", key, i);
    const bool last = i + 1 == layers.size();
    requireList(layers[i], last ? Network::kOutputs.size() : 1,
                last ? Network::kOutputs.size() : Network::kMostUnits, "units", name);
    for (size_t unit = 0; unit < layers[i].size(); ++unit) {
      const std::string place = fmt::format("{}[{}]", name, unit);
      requireList(layers[i][unit], inputs + 1, inputs + 1, "numbers (its weights, then a bias)",
                  place);
      for (const Json& weight : layers[i][unit])
        checkValue({.min = -kLargestNetworkWeight, .max = kLargestNetworkWeight}, weight, place);
    }
    inputs = layers[i].size();
  }
  return {layers.get<std::vector<Network::Layer>>()};
}

Json toJson(const Network& network) { return {{"layers", network.layers}}; }

}  // namespace flockd
