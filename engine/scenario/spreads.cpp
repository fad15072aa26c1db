#include "engine/scenario/spreads.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/json.h"
#include "engine/scenario/scenario.h"
#include "engine/sim/state/agents.h"

namespace flockd {
namespace {

InputError badSpread(const std::string& key, std::string_view why) {
  return {"bad_value", fmt::format("'{}' is a spread {}", key, why)};
}

void checkSpreadMembers(const Field& field, const Json& object, const std::string& key) {
  const bool is_normal = object.contains("mean") || object.contains("sd");
  const auto value = [&](std::string_view name, bool required) {
    return Field{.name = name, .min = field.min, .max = field.max, .required = required};
  };
  const std::array members{value("mean", is_normal),
                           Field{.name = "sd", .min = 0, .max = field.max, .required = is_normal},
                           value("min", !is_normal), value("max", !is_normal)};
  checkMembers(members, object, key + ".");
}

// What a key's default would be, were these the species' other keys.
double defaultAmong(const NumericKeys& others, Law law, const Key<Species>& key,
                    const Space& space) {
  Species species;
  static_cast<NumericKeys&>(species) = others;
  species.law = law;
  fill(species, key, nullptr, space, "");
  applyLawDefault(species, key);
  return *std::get<double*>(key.slot(species));
}

// A number is a spread with no deviation.
Distribution spreadOf(const Species& species, const SpreadKey& key) {
  if (const OwnKey* own = species.ownKey(key.member)) return own->spread;
  const double value = species.*key.member;
  return {Distribution::Normal{value, 0}, value, value};
}

// Of each species, as wide as its agents' values need.
std::vector<Distribution> widenedSpreads(const Settings& settings, const SpreadKey& key,
                                         const Agents& agents, const Column<float>& values) {
  const Field& field = lookUpKey(key.name, true, "")->field;
  const Distribution allowed{.min = field.min, .max = field.max};
  std::vector<Distribution> spreads;
  for (const Species& species : settings.species) spreads.push_back(spreadOf(species, key));
  for (size_t row = 0; row < values.size(); ++row) {
    Distribution& spread = spreads.at(agents.species[row]);
    if (std::isnan(values[row]) || spread.allows(values[row])) continue;
    if (!allowed.allows(values[row])) {
      throw InputError("bad_value",
                       fmt::format("agent {} has a {} of {}; it must be from {} to {}",
                                   agents.id[row], key.name, values[row], field.min, field.max));
    }
    const double value = std::clamp<double>(values[row], field.min, field.max);
    spread.min = std::min(spread.min, value);
    spread.max = std::max(spread.max, value);
  }
  return spreads;
}

}  // namespace

Distribution readSpread(const Field& field, const Json& object, const std::string& key) {
  checkSpreadMembers(field, object, key);
  Distribution spread;
  if (object.contains("mean")) {
    const auto [mean, sd] = spread.normal.emplace(
        Distribution::Normal{object["mean"].get<double>() + 0.0, object["sd"].get<double>()});
    spread.min = mean - Distribution::kDeviations * sd;
    spread.max = mean + Distribution::kDeviations * sd;
    // So that 0.3 less three times 0.1 counts as 0.
    const double nearest = std::max(spread.min, field.min);
    if (nearest - spread.min < 1e-12 * sd) spread.min = nearest;
  }
  spread.min = object.value("min", spread.min) + 0.0;  // never -0, as for a plain number
  spread.max = object.value("max", spread.max) + 0.0;
  if (spread.normal && (spread.normal->mean < spread.min || spread.normal->mean > spread.max))
    throw badSpread(key, "whose mean must be from its min to its max");
  if (spread.min > spread.max) throw badSpread(key, "whose min must not be above its max");
  if (spread.min >= field.min && spread.max <= field.max) return spread;
  const bool is_low = spread.min < field.min;
  throw badSpread(key, fmt::format("that allows {}{:.4g}, at {} standard deviations from its mean, "
                                   "but must stay from {} to {}; lower its sd, or give it a {}",
                                   is_low && spread.min < 0 ? "the negative value " : "",
                                   is_low ? spread.min : spread.max, Distribution::kDeviations,
                                   field.min, field.max, is_low ? "min" : "max"));
}

Json toJson(const Distribution& spread) {
  Json object{{"min", spread.min}, {"max", spread.max}};
  if (spread.normal) object.update({{"mean", spread.normal->mean}, {"sd", spread.normal->sd}});
  return object;
}

void noteSpread(Species& species, const Key<Species>& key, const Json* given, const Space& space) {
  if (!key.field.takes_spread) return;
  const SpreadKey* spread_key = spreadKeyNamed(key.field.name);
  if (given == nullptr) {
    for (OwnKey& own : species.own_keys) {
      own.multiples.*spread_key->member = defaultAmong(own.multiples, species.law, key, space) -
                                          defaultAmong({}, species.law, key, space);
    }
  } else if (given->is_object()) {
    species.own_keys.push_back({spread_key, readSpread(key.field, *given, "")});
    species.own_keys.back().multiples.*spread_key->member = 1;
  }
}

void writeSpreads(const Species& species, Json& object) {
  for (const OwnKey& own : species.own_keys) {
    for (const SpreadKey& key : spreadKeys()) {
      if (own.multiples.*key.member != 0)
        memberAt(object, key.name) = &key == own.key ? toJson(own.spread) : Json();
    }
  }
}

void allowOwnValues(Json& scenario, const Agents& agents) {
  if (agents.named.empty()) return;
  const Settings settings = settingsOf(scenario);
  const bool lists_species = !scenario.value("species", Json()).is_null();
  for (const SpreadKey& key : spreadKeys()) {
    const Column<float>* values = agents.find(key.name);
    if (values == nullptr) continue;
    const std::vector<Distribution> spreads = widenedSpreads(settings, key, agents, *values);
    for (size_t index = 0; index < spreads.size(); ++index) {
      if (spreads[index] == spreadOf(settings.species[index], key)) continue;
      memberAt(lists_species ? scenario["species"][index] : scenario, key.name) =
          toJson(spreads[index]);
    }
  }
}

}  // namespace flockd
