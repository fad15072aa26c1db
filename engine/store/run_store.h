#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "engine/store/checkpoint_file.h"
#include "engine/store/keyframe_files.h"
#include "engine/store/run_folder.h"

namespace flockd {

// Stores a live run in its folder: the journal, checkpoints and saves. The stepping thread only
// appends to the journal and copies the state. Background threads wait for the disk.
class RunStore {
 public:
  static constexpr size_t kCheckpointsKept = 3;
  static constexpr size_t kMaxWaitingSaves = 32;

  struct Policy {
    double checkpoint_seconds = 30;
    uint64_t cap_bytes = uint64_t{4} << 30;
    std::filesystem::path other_runs;  // where `load` looks next, if anywhere
  };

  using SaveCallback = std::function<void(std::exception_ptr)>;

  RunStore(RunFolder folder, Descriptor lock, Policy policy, const RunPosition& start);

  // What the run did before `start`. Call it before anything is recorded.
  History recallHistory() const { return keyframe_files_.recall(start_); }

  // Keeps a copy of the history's newest keyframe, of which it has so many.
  void keepKeyframe(std::shared_ptr<const Checkpoint> state, const RunPosition& now, size_t count);

  // As JournalWriter::append, but it also enforces the disk cap.
  void record(const EntryParts& parts, const std::function<RunPosition()>& apply);

  // Call this often. It records the run's progress each second, and starts a checkpoint when one is
  // due.
  void maintain(const Run& run, const RunPosition& now);

  // `done` is called from another thread, once the save and the journal are on disk.
  void save(const std::string& name, bool overwrite, const Run& run, const RunPosition& now,
            SaveCallback done);
  std::filesystem::path findSave(const std::string& name) const;

  // Finishes the waiting saves, writes a last checkpoint if that is quick, and syncs the journal.
  void close(const Run& run, const RunPosition& now);

  // run_dir, journal_bytes, and storage_error if writing fails. Any thread may call it.
  Json status() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Write {
    std::filesystem::path path;
    CheckpointFile content;
    SaveCallback done;  // empty for a checkpoint
    bool overwrite = true;
  };

  struct WaitingKeyframe {
    std::shared_ptr<const Checkpoint> state;
    RunPosition position;
    uint64_t journal_offset;
    size_t count;
  };

  void recordProgress(const RunPosition& now);
  void startCheckpoint(const Run& run, const RunPosition& now);
  Write checkpointOf(const Run& run, const RunPosition& now) const;
  void enqueue(Write write);
  void runWriter(const std::stop_token& stop);
  void writeAndReport(const Write& write, const std::stop_token& stop);
  void writeOne(const Write& write, const std::stop_token& stop);
  void writeKeyframe(const WaitingKeyframe& keyframe);
  void syncEachSecond(const std::stop_token& stop);
  void freeDiskSpace(uint64_t bytes, bool replaces_checkpoint = false);
  void dropOlderCheckpoints(uint64_t wanted_bytes);  // with disk_space_mutex_ held
  void reportError(std::string& slot, const std::string& message);

  const RunFolder folder_;
  const Descriptor lock_;
  const Policy policy_;
  const RunPosition start_;
  JournalWriter journal_;

  // Only the stepping thread uses these.
  RunPosition recorded_;
  uint64_t checkpointed_offset_;
  Clock::time_point progress_recorded_at_ = Clock::now(), checkpointed_at_ = Clock::now();

  std::mutex disk_space_mutex_;
  std::atomic<uint64_t> bytes_beside_journal_ = 0;  // without the keyframes, which give way
  KeyframeFiles keyframe_files_;

  mutable std::mutex mutex_;
  std::condition_variable_any queue_changed_;
  std::deque<Write> writes_;  // the first is being written
  std::deque<WaitingKeyframe> keyframes_;
  std::string journal_error_, sync_error_, checkpoint_error_;

  std::jthread writer_, syncer_;
};

}  // namespace flockd
