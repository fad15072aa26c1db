#pragma once

#include <string>

#include "common/json_fwd.h"

// JSON results as short text for a person. The layout follows the shape of the data alone.
namespace flockd {

// No part of a table is longer.
constexpr size_t kMostTableRows = 40;

struct TableSize {
  size_t width = 80;
  size_t columns = 3;  // the most names and values that stand side by side
};

// An object's plain members as names and values, and then a section for each of the others.
// Only a text, which may be a link or a path, is ever wider than the table.
std::string tableOf(const Json& object, TableSize size);

// An object as one line of NAME=VALUE.
std::string rowOf(const Json& object, size_t width);

}  // namespace flockd
