#pragma once

#include <span>

#include "engine/lab/optimize_setup.h"

namespace flockd {

// Throws now what writeHistory would throw after the search.
void checkHistory(const SearchSetup& setup);

// Writes the table and the plot, where the setup asks for them.
void writeHistory(const SearchSetup& setup, const std::string& title,
                  std::span<const optimize::Result> runs);

}  // namespace flockd
