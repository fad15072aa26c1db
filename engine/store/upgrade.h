#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/store/checkpoint_file.h"
#include "engine/store/replay.h"

// A run of an earlier model continues under the current one. These functions warn the user where
// that changes the results.
namespace flockd {

// Gives a warning if the save continues differently than it would have under its own model.
std::vector<std::string> modelWarningsOf(const CheckpointFile& save);

// Logs the same warning for a run that this journal has brought to `at`, and names each command
// that was dropped.
void logModelChanges(const PositionedRun& at, std::string_view journal,
                     const std::filesystem::path& name);

// Logs those warnings, and appends the state to the journal. From there on the journal belongs to
// the current model, and a replay reproduces the run exactly, whatever the earlier entries do.
void upgradeJournal(PositionedRun& at, const std::filesystem::path& journal);

}  // namespace flockd
