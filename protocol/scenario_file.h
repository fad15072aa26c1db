#pragma once

#include <filesystem>

#include "common/json_fwd.h"

namespace flockd {

// The `load_scenario` that starts a scenario file. A daemon opens no path, so the command also
// holds the files that the scenario names. Throws InputError, which names the file.
Json commandToLoad(const std::filesystem::path& path);

}  // namespace flockd
