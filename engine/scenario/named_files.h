#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "common/json_fwd.h"

// Figures and weights are read into a scenario as it is loaded, since no command may read a path.
namespace flockd {

// Gives the content of the file that a scenario names. Throws InputError.
using FileSource = std::function<std::string(const std::string& name)>;

FileSource filesIn(const std::filesystem::path& folder);
std::string shippedFile(const std::string& name);

// Replaces each such name by the content.
void readNamedFiles(Json& scenario, const FileSource& source);

}  // namespace flockd
