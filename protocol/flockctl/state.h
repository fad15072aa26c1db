#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "common/printer.h"
#include "protocol/client.h"
#include "protocol/snapshot.h"

namespace flockd {

// Hands `write` the same CSV that `flocklab run --out` gives, in pieces. The snapshot has passed
// checkedSnapshot().
void writeStateCsv(const wire::Snapshot& snapshot,
                   const std::function<void(std::string_view)>& write);

// Fetches the present state into a file, or with an empty path, onto standard output.
void fetchState(Client& client, const Printer& printer, const std::filesystem::path& path);

}  // namespace flockd
