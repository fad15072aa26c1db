#pragma once

#include <span>

#include "engine/lab/output/output_files.h"
#include "engine/lab/search/search_setup.h"

namespace flockd {

// The files that writeHistory() would write.
std::vector<LabOutput> historyOutputs(const SearchSetup& setup);

// Writes the table and the plot, where the setup asks for them.
void writeHistory(const SearchSetup& setup, const std::string& title,
                  std::span<const optimize::Result> runs);

}  // namespace flockd
