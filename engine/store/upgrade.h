#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/store/checkpoint_file.h"
#include "engine/store/replay.h"

// A run of an earlier model goes on under today's. These tell the user where that matters.
namespace flockd {

// A sentence if the save goes on in another way than it would have.
std::vector<std::string> modelWarningsOf(const CheckpointFile& save);

// Likewise for a run that has been brought to `at` through this journal, with each command that
// was dropped on the way.
void logModelChanges(const PositionedRun& at, std::string_view journal,
                     const std::filesystem::path& name);

// Logs that, and enters the state in the journal. From there on the journal is of today's model,
// and a replay gives the very run, whatever became of the entries before.
void upgradeJournal(PositionedRun& at, const std::filesystem::path& journal);

}  // namespace flockd
