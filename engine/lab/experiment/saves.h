#pragma once

#include <string>
#include <vector>

#include "engine/lab/experiment/setup.h"

// The daemon's saves, as the lab writes and reads them.
namespace flockd {

void writeSave(const std::string& path, const Run& run);

// Goes on from a save, with the setup's assignments as a `set`. It checks the outputs first.
Run loadSave(const std::string& path, const Setup& setup, const std::vector<LabOutput>& outputs);

}  // namespace flockd
