#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/scenario/field.h"
#include "engine/sim/settings.h"

// In a scenario with `variables`, any number may be a formula of them, as text. The functions that
// end in WithNumbers give a copy with each formula's value in its place. All throw InputError.
namespace flockd {

constexpr std::string_view kVariablePrefix = "variables.";

// Whether a dotted key is `variables`, or one of them.
bool isVariableKey(std::string_view key);

// A variable may be a formula of the others.
Variables readVariables(const Json& scenario);

std::string withoutVariablePrefix(std::string_view name);

// Each variable under both of its names in a formula: "width" and "variables.width".
Variables byFormulaName(const Variables& variables);

// The value of a key or an argument. It stays as it is unless the field holds numbers. A formula
// for a whole number is rounded.
Json valueWithNumbers(const Json& value, const Field& field, const Variables& variables,
                      const std::string& key);

// An object with these members, and perhaps those of a shape.
Json membersWithNumbers(Json object, std::span<const Field> fields, const Variables& variables,
                        const std::string& prefix);

// The keys of a Plan. Monitors keep their text.
Json keysWithNumbers(const Json& keys, const Variables& variables);

}  // namespace flockd
