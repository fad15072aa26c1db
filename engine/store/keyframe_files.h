#pragma once

#include <atomic>
#include <filesystem>
#include <vector>

#include "engine/control/history.h"
#include "engine/store/checkpoint_file.h"
#include "engine/store/run_folder.h"

namespace flockd {

// Copies of a history's keyframes, with which a resumed run can still go back quickly. They are
// only a cache: they are not synced, and a failure to write one is passed over.
class KeyframeFiles {
 public:
  // Deletes those that come after `end`, which the journal has lost.
  KeyframeFiles(const RunFolder& folder, const RunPosition& end);

  // The history from the oldest of them to `end`, as the journal tells it. It computes no step.
  History recall(const RunPosition& end) const;

  // Deletes the oldest files, until at most so many files and bytes are left with the new one.
  void write(const CheckpointFile& keyframe, size_t most_files, uint64_t most_bytes);
  void trim(size_t most_files, uint64_t most_bytes);

  uint64_t bytes() const { return bytes_; }  // any thread may ask

 private:
  struct File {
    uint64_t journal_offset, steps, tick, bytes;
  };

  std::filesystem::path pathOf(const File& file) const;
  History recallFromJournal(const RunPosition& end) const;

  RunFolder folder_;
  std::vector<File> files_;  // oldest first
  std::atomic<uint64_t> bytes_ = 0;
};

}  // namespace flockd
