#include "engine/scenario/things.h"

#include <fmt/core.h>

#include <set>

#include "common/error.h"
#include "common/json.h"
#include "engine/scenario/variables.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

template <class T>
Json thingToJson(T thing, const Space& space, ThingForm form) {
  Json object = Json::object();
  if constexpr (kHasShape<T>) object = toJson(thing.shape, space);
  if (!form.with_ids) thing.id = 0;
  for (const Key<T>& key : thingKeys<T>()) {
    const Slot slot = key.slot(thing);
    Json value = valueIn(slot, key.field, space);
    const bool starts_at_0 =
        !key.fallback && !std::holds_alternative<std::optional<uint64_t>*>(slot);
    const bool unset = value.is_null() || (starts_at_0 && value == 0);
    if (!unset) object[key.field.name] = std::move(value);
  }
  if (!form.with_formulas) return object;
  for (const NumberFormula& formula : thing.formulas) {
    const Json::json_pointer member(formula.member);
    if (object.contains(member) && object[member] == formula.value) object[member] = formula.text;
  }
  return object;
}

// The texts of `given` that are numbers in the thing that was read from it.
std::vector<NumberFormula> formulasIn(const Json& given, const Json& read) {
  std::vector<NumberFormula> formulas;
  const Json members = given.flatten(), numbers = read.flatten();
  for (const auto& [member, value] : members.items()) {
    if (value.is_string() && numbers.contains(member) && numbers[member].is_number())
      formulas.push_back({member, value, numbers[member]});
  }
  return formulas;
}

std::vector<Field> fieldsOf(const auto& keys) {
  std::vector<Field> fields;
  for (const KeyFacts& key : keys) fields.push_back(key.field);
  return fields;
}

}  // namespace

std::string listKeyOf(std::string_view kind) {
  return std::string(kind) + (kind == "food" ? "" : "s");
}

template <class T>
T readThing(const Json& given, const Space& space, const Variables& variables,
            const std::string& key) {
  static const std::vector<Field> kFields = fieldsOf(thingKeys<T>());
  const std::string prefix = key + ".";
  const Json numbers =
      variables.empty() ? Json() : membersWithNumbers(given, kFields, variables, prefix);
  const Json& object = variables.empty() ? given : numbers;
  T thing;
  if constexpr (kHasShape<T>) {
    thing.shape = readShape(object, space, key, kFields);
    if (!std::is_same_v<T, Source> && thing.shape.kind == Shape::Kind::kBall &&
        thing.shape.radius == 0) {
      throw InputError("bad_value", fmt::format("'{}.radius' must be above 0", key));
    }
  } else {
    checkValue({.type = Field::Type::kObject}, object, key);
    checkMembers(kFields, object, prefix);
  }
  for (const Key<T>& own : thingKeys<T>()) {
    const auto value = object.find(own.field.name);
    fill(thing, own, value == object.end() ? nullptr : &*value, space, prefix);
  }
  if constexpr (std::is_same_v<T, Food>) requireInside(space, thing.position, key + ".position");
  if (!variables.empty() && numbers != given)
    thing.formulas = formulasIn(given, thingToJson(thing, space, {.with_ids = false}));
  return thing;
}

template Obstacle readThing(const Json&, const Space&, const Variables&, const std::string&);
template Goal readThing(const Json&, const Space&, const Variables&, const std::string&);
template Source readThing(const Json&, const Space&, const Variables&, const std::string&);
template Attractor readThing(const Json&, const Space&, const Variables&, const std::string&);
template Food readThing(const Json&, const Space&, const Variables&, const std::string&);

uint64_t takeThingId(uint64_t& next_id) {
  if (next_id <= kLargestThingId) return next_id++;
  throw InputError("limit",
                   fmt::format("no id is left for a new thing: it would follow the highest "
                               "so far, and may be at most {}",
                               kLargestThingId));
}

void numberThings(Scenery& scenery, uint64_t& next_id) {
  std::set<uint64_t> taken;
  forEachKind(
      [&](const char* kind, const auto& things) {
        for (const Thing& thing : things) {
          if (thing.id != 0 && !taken.insert(thing.id).second) {
            throw InputError("bad_value",
                             fmt::format("the {} with the id {} shares that id with another object",
                                         kind, thing.id));
          }
          next_id = std::max(next_id, thing.id + 1);
        }
      },
      scenery);
  forEachKind(
      [&](auto, auto& things) {
        for (Thing& thing : things) thing.id = thing.id != 0 ? thing.id : takeThingId(next_id);
      },
      scenery);
}

void readThings(const Json& scenario, const Space& space, const Variables& variables,
                uint64_t& next_id, Scenery& scenery) {
  forEachKind(
      [&]<class T>(const char* kind, std::vector<T>& things) {
        const std::string key = listKeyOf(kind);
        const auto list = scenario.find(key);
        if (list == scenario.end()) return;
        if (!list->is_null()) checkValue({.type = Field::Type::kList}, *list, key);
        things.clear();
        for (const Json& object : *list) {
          stopIfAbandoned();
          things.push_back(
              readThing<T>(object, space, variables, fmt::format("{}[{}]", key, things.size())));
        }
      },
      scenery);
  numberThings(scenery, next_id);
}

void evaluateThings(const Space& space, const Variables& variables, Scenery& scenery) {
  forEachKind(
      [&]<class T>(const char* kind, std::vector<T>& things) {
        for (size_t i = 0; i < things.size(); ++i) {
          if (things[i].formulas.empty()) continue;
          things[i] = readThing<T>(thingToJson(things[i], space, {}), space, variables,
                                   fmt::format("{}[{}]", listKeyOf(kind), i));
        }
      },
      scenery);
}

void writeThings(const Scenery& scenery, const Space& space, ThingForm form, Json& scenario) {
  forEachKind(
      [&](const char* kind, const auto& things) {
        if (things.empty() && !form.with_ids) return;
        Json& list = scenario[listKeyOf(kind)] = Json::array();
        for (const auto& thing : things) list.push_back(thingToJson(thing, space, form));
      },
      scenery);
}

Json describeThings() {
  Json kinds;
  const Scenery none;
  forEachKind(
      [&]<class T>(const char* kind, const std::vector<T>&) {
        for (const KeyFacts& key : thingKeys<T>()) kinds[kind].push_back(describe(key));
      },
      none);
  return kinds;
}

}  // namespace flockd
