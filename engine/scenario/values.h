#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/scenario/field.h"
#include "engine/sim/settings.h"

// Between JSON and the engine's own types.
namespace flockd {

constexpr double kLargestLength = 1e9;
constexpr uint64_t kLargestThingId = uint64_t{1} << 62;

// Where a key's value is kept. Nowhere, for a key that has a reader of its own.
using Slot = std::variant<std::monostate, double*, uint64_t*, bool*, std::string*, Vec3*, Names*,
                          std::vector<Vec3>*, std::optional<double>*, std::optional<uint64_t>*,
                          std::optional<std::string>*, std::optional<Vec3>*, std::optional<Names>*,
                          std::optional<Shape>*, std::vector<Shape>*, Boundary*, Law*, Arrival*,
                          OnCatch*, std::optional<Network>*, std::vector<SpeedZone>*,
                          std::optional<NamedFormulas>*, std::optional<StateTexts>*>;

// The value has passed checkValue(). Errors name `key`.
void readInto(Slot slot, const Field& field, const Json& value, const Space& space,
              const std::string& key);
Json valueIn(Slot slot, const Field& field, const Space& space);

// A velocity, a direction or a size.
Vec3 readVector(const Json& value, int dimensions, const std::string& key);
Json toJson(Vec3 vector, int dimensions);

// Positions and shapes are in the user's coordinates in JSON, and measured from the origin here.
Vec3 readPosition(const Json& value, const Space& space, const std::string& key);
Json positionToJson(Vec3 point, const Space& space);
void requireInside(const Space& space, Vec3 point, const std::string& key);

// The object may also have members with the names in `others`.
Shape readShape(const Json& value, const Space& space, const std::string& key,
                const std::vector<Field>& others = {});
// Likewise, for one that may lie anywhere.
Shape readShapeAnywhere(const Json& value, const Space& space, const std::string& key,
                        const std::vector<Field>& others = {});
Json toJson(const Shape& shape, const Space& space);
void requireInside(const Space& space, const Shape& shape, const std::string& key);

// "the world, which runs from ... to ...", for messages.
std::string extentOf(const Space& space);

}  // namespace flockd
