#pragma once

#include <functional>
#include <string_view>

#include "engine/control/run.h"
#include "engine/store/journal.h"

// Periodic checkpoints and named saves are the same kind of file.
namespace flockd {

constexpr FileFormat kCheckpointFormat{"FLOCKCKP", 1, "checkpoint"};

struct CheckpointFile {
  RunPosition position;
  uint64_t journal_offset = 0;  // of the first entry that it does not include
  Checkpoint state;
  uint32_t model = kModelVersion;  // that computed it
};

// Hands the file's bytes to `write`, in pieces.
void encodeCheckpoint(const CheckpointFile& file,
                      const std::function<void(std::string_view)>& write);

uint64_t checkpointBytes(const CheckpointFile& file);
std::string encodeCheckpoint(const CheckpointFile& file);

// A file of an earlier model is migrated to the current one. Throws InputError.
CheckpointFile decodeCheckpoint(std::string_view bytes);

}  // namespace flockd
