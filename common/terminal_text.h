#pragma once

#include <string>
#include <string_view>

namespace flockd {

// Valid UTF-8 in which each control character, but those in `kept`, is spelt out, as in \x1b.
// A terminal would obey such characters, and a user's text may come from anyone's file.
std::string printable(std::string_view text, std::string_view kept = "");

// These take printable text, and count a terminal's cells.
size_t widthOf(std::string_view text);
std::string cutTo(size_t width, std::string text);  // a text that was cut ends in "..."

}  // namespace flockd
