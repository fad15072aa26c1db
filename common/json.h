#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>
#include <utility>

#include "common/json_fwd.h"

// Compiled once, in json.cpp.
extern template class nlohmann::basic_json<>;

namespace flockd {

// Comments are allowed. Throws InputError for broken text, a repeated key or too deep a nesting.
Json parseJson(std::string_view text, int max_depth = kMaxJsonDepth);

// Null if it is absent, or if `object` is no object.
const Json& memberOrNull(const Json& object, std::string_view name);

// About what a copy of it takes.
uint64_t bytesInMemory(const Json& value);

// Never throws for bytes that are not UTF-8. An indent of -1 gives one line.
std::string toText(const Json& value, int indent = -1);

// A value typed on a command line: JSON where it is that, and otherwise a string.
Json parseValue(std::string_view text);

// Splits KEY=VALUE.
std::pair<std::string, Json> parseAssignment(std::string_view text);

}  // namespace flockd
