#pragma once

#include <filesystem>

#include "common/printer.h"

namespace flockd {

// Prints the result of writing a file, unless that was standard output, whose data it would spoil.
void reportFile(const Printer& printer, const std::filesystem::path& path, Json result);

}  // namespace flockd
