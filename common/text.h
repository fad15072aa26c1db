#pragma once

#include <optional>
#include <string_view>

namespace flockd {

// A finite number that fills the whole text.
std::optional<double> parseNumber(std::string_view text);

bool equalIgnoringCase(std::string_view a, std::string_view b);

// Windows programs put a byte order mark in front of UTF-8.
std::string_view withoutByteOrderMark(std::string_view text);

}  // namespace flockd
