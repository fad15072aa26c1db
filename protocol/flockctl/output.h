#pragma once

#include <filesystem>
#include <string_view>

#include "common/json_fwd.h"

namespace flockd {

// These write to standard output at once, and throw if they cannot.
void printText(std::string_view text);

// Indented for a terminal, and on one line for a program.
void printResult(const Json& result);

// Prints the result of writing a file, unless that was standard output, whose data it would spoil.
void reportFile(const std::filesystem::path& path, Json result);

}  // namespace flockd
