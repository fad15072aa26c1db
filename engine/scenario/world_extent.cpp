#include "engine/scenario/world_extent.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/geometry.h"
#include "common/json.h"
#include "engine/scenario/key.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/show_keys.h"
#include "engine/scenario/variables.h"

namespace flockd {
namespace {

Vec3 vectorIn(const Json& value) { return readVector(value, static_cast<int>(value.size()), ""); }

std::optional<Vec3> givenVector(const Json& keys, const char* name, const Variables& variables) {
  if (!keys.contains(name) || keys[name].is_null()) return std::nullopt;
  const Field& field = lookUpKey(name, false, "")->field;
  const Json value = valueWithNumbers(keys[name], field, variables, name);
  checkValue(field, value, name);
  return vectorIn(value) + Vec3{};
}

// A scenario may repeat what its map or plan sets, as the reply to `get` does.
void requireAgreement(const std::optional<Vec3>& given, Vec3 wanted, Vec3 size,
                      fmt::format_string<std::string> message) {
  if (!given || (given->z == 0 && length(*given - wanted) <= 1e-9 * length(size))) return;
  throw InputError("bad_value", fmt::format(message, toText(toJson(wanted, 2))));
}

// The box around the arena, or the part of it from a given origin on.
Space spaceAround(const Json& given_arena, const Variables& variables,
                  const std::optional<Vec3>& origin) {
  const Json arena =
      valueWithNumbers(given_arena, {.type = Field::Type::kShape}, variables, "arena");
  const auto has_depth = [&](const char* point) {
    return arena.contains(point) && arena[point].size() == 3;
  };
  const double depth = has_depth("center") || has_depth("min") ? 1 : 0;
  const Space unbounded({1, 1, depth}, false);
  Box bounds = boundsOf(readShapeAnywhere(arena, unbounded, "arena"));
  if (origin) bounds.min = *origin;
  bounds.min.z *= depth;
  bounds.max.z *= depth;
  try {
    for (const auto& [key, value] :
         {std::pair{"world", bounds.max - bounds.min}, {"origin", bounds.min}})
      checkValue(lookUpKey(key, false, "")->field, toJson(value, unbounded.dimensions()), key);
  } catch (const InputError& error) {
    throw error.within("arena");
  }
  return {bounds.max - bounds.min, false, bounds.min + Vec3{}};
}

}  // namespace

std::shared_ptr<const FloorPlan> readFloorPlan(const Json& scenario) {
  const auto plan = scenario.find("floor_plan");
  if (plan == scenario.end() || plan->is_null()) return nullptr;
  checkValue({.type = Field::Type::kObject}, *plan, "floor_plan");
  const std::vector<Field> fields{{"file", Field::Type::kText}, {"wkt", Field::Type::kText}};
  checkMembers(fields, *plan, "floor_plan.");
  if (plan->contains("file")) {
    throw InputError("bad_floor_plan",
                     "'floor_plan.file' works only in a scenario file; a command must give "
                     "'floor_plan.wkt'");
  }
  if (!plan->contains("wkt"))
    throw InputError("bad_floor_plan", "'floor_plan' needs a 'file' or its 'wkt'");
  try {
    return std::make_shared<FloorPlan>(
        parseFloorPlan(plan->at("wkt").get_ref<const std::string&>()));
  } catch (const InputError& error) {
    throw error.within("floor_plan.wkt");
  }
}

Space spaceOf(const Json& keys, const Variables& variables, const Scenery& scenery) {
  const std::optional<Vec3> world = givenVector(keys, "world", variables);
  const std::optional<Vec3> origin = givenVector(keys, "origin", variables);
  if (const FloorPlan* plan = scenery.floor_plan.get()) {
    if (scenery.map) throw InputError("bad_value", "give either 'map' or 'floor_plan', not both");
    requireAgreement(world, plan->size, plan->size,
                     "the floor plan makes the world {}; leave 'world' out");
    requireAgreement(origin, plan->origin, plan->size,
                     "the floor plan makes the origin {}; leave 'origin' out");
    return {plan->size, false, plan->origin};
  }
  const bool fits_arena =
      !world && !scenery.map && keys.contains("arena") && !keys["arena"].is_null();
  if (fits_arena) return spaceAround(keys["arena"], variables, origin);
  if (!world && !scenery.map && hasShow(keys)) {
    const Vec3 size = vectorIn(showDefaults()["world"]);
    return {size, false, origin.value_or(Vec3{-size.x / 2, -size.y / 2, 0})};
  }
  Vec3 size = world ? *world : vectorIn(*lookUpKey("world", false, "")->fallback);
  if (const FloorMap* map = scenery.map.get()) {
    size =
        Vector3<size_t>{map->rows.front().size(), map->rows.size()}.as<double>() * map->cell_size;
    requireAgreement(world, size, size,
                     "the map makes the world {}; leave 'world' out, or change 'map.cell_size'");
  }
  if (origin && origin->z != 0 && size.z == 0)
    throw InputError("bad_value", "'origin' must have 2 numbers in a 2-D world");
  return {size, false, origin.value_or(Vec3{})};
}

}  // namespace flockd
