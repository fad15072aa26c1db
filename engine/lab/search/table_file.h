#pragma once

#include <string>

#include "common/language/arrays.h"

namespace flockd {

// Reads a grid of numbers, which may have names in its first row, its first column or both.
// Throws InputError.
language::Table readTable(const std::string& name, const std::string& file);

}  // namespace flockd
