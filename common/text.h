#pragma once

#include <optional>
#include <string_view>

namespace flockd {

// A finite number that fills the whole text.
std::optional<double> parseNumber(std::string_view text);

bool equalIgnoringCase(std::string_view a, std::string_view b);

// Windows programs put a byte order mark in front of UTF-8.
std::string_view withoutByteOrderMark(std::string_view text);

// Splits an option's NAME=TEXT. Throws an InputError that shows `form` if a part is missing.
std::pair<std::string, std::string> nameAndText(const std::string& text, const char* form);

}  // namespace flockd
