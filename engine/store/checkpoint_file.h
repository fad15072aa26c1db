#pragma once

#include <functional>
#include <string_view>

#include "engine/control/run.h"
#include "engine/store/journal.h"

// Periodic checkpoints and named saves are the same kind of file.
namespace flockd {

constexpr FileFormat kCheckpointFormat{"FLOCKCKP", 1, "checkpoint"};

struct CheckpointFile {
  Moment moment;
  uint64_t journal_offset = 0;  // of the first entry that it does not include
  Checkpoint state;
};

// Hands the file's bytes to `write`, in pieces.
void encodeCheckpoint(const CheckpointFile& file,
                      const std::function<void(std::string_view)>& write);

uint64_t checkpointBytes(const CheckpointFile& file);

// Throws InputError.
CheckpointFile decodeCheckpoint(std::string_view bytes);

// The command `load` as the journal keeps it: with the file, so that a replay needs no other.
Json loadCommand(const std::string& name, std::string_view file);

// Applies a command that changes the world: Run's own, or one from loadCommand().
Json applyChange(Run& run, const Json& command, const std::atomic<bool>* abandon = nullptr);

}  // namespace flockd
