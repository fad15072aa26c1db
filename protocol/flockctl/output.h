#pragma once

#include <string_view>

#include "common/json_fwd.h"

namespace flockd {

// These write to standard output at once, and throw if they cannot.
void printText(std::string_view text);

// Indented for a terminal, and on one line for a program.
void printResult(const Json& result);

}  // namespace flockd
