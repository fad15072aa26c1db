#include "engine/store/run_store.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "common/limits.h"
#include "common/log.h"

namespace flockd {
namespace fs = std::filesystem;
namespace {

uint64_t rowsOf(const World& world) {
  uint64_t rows = world.count();
  for (const auto& table : world.past()) rows += table->size();
  return rows;
}

// The memory budget allows for two copies of the world that wait for the disk. More may wait only
// if they are small.
size_t mostWaiting(const World& world) {
  constexpr uint64_t kShareOfMemory = 32;
  return std::clamp<uint64_t>(memoryLimit() / kShareOfMemory / checkpointBytesOf(world), 2,
                              RunStore::kMaxWaitingSaves);
}

}  // namespace

RunStore::RunStore(RunFolder folder, Descriptor lock, Policy policy, const RunPosition& start)
    : folder_(std::move(folder)),
      lock_(std::move(lock)),
      policy_(std::move(policy)),
      start_(start),
      journal_(folder_.journal()),
      checkpointed_offset_(journal_.size()),
      bytes_beside_journal_(folder_.bytesBesideJournal()),
      keyframe_files_(folder_, start),
      writer_([this](const std::stop_token& stop) { runWriter(stop); }),
      syncer_([this](const std::stop_token& stop) { syncEachSecond(stop); }) {}

void RunStore::record(const EntryParts& parts, const std::function<RunPosition()>& apply) {
  try {
    const uint64_t size = JournalWriter::bytesOfEntry(parts);
    if (journal_.size() + bytes_beside_journal_ + keyframe_files_.bytes() + size >
        policy_.cap_bytes)
      freeDiskSpace(size);
    journal_.append(parts, [&] { return recorded_ = apply(); });
  } catch (const fs::filesystem_error& error) {
    reportError(journal_error_, error.what());
    throw StorageError(error.what());
  } catch (const StorageError& error) {
    reportError(journal_error_, error.what());
    throw;
  }
  reportError(journal_error_, "");
}

void RunStore::maintain(const Run& run, const RunPosition& now) {
  const Clock::time_point time = Clock::now();
  const bool checkpoint_due =
      std::chrono::duration<double>(time - checkpointed_at_).count() >= policy_.checkpoint_seconds;
  if (!checkpoint_due && time - progress_recorded_at_ < std::chrono::seconds(1)) return;
  progress_recorded_at_ = time;
  if (checkpoint_due) checkpointed_at_ = time;
  try {
    recordProgress(now);
  } catch (const StorageError&) {
    return;  // it has been logged, and the next try is in a second
  }
  if (checkpoint_due) startCheckpoint(run, now);
}

void RunStore::keepKeyframe(std::shared_ptr<const Checkpoint> state, const RunPosition& now,
                            size_t count) {
  constexpr size_t kMostWaitingKeyframes = 16;
  const std::lock_guard lock(mutex_);
  if (keyframes_.size() == kMostWaitingKeyframes) return;
  keyframes_.push_back({std::move(state), now, journal_.size(), count});
  queue_changed_.notify_all();
}

void RunStore::recordProgress(const RunPosition& now) {
  if (now != recorded_) record({}, [&] { return now; });
}

void RunStore::startCheckpoint(const Run& run, const RunPosition& now) {
  if (journal_.size() == checkpointed_offset_) return;
  if (const std::lock_guard lock(mutex_); !writes_.empty()) return;
  enqueue(checkpointOf(run, now));
  checkpointed_offset_ = journal_.size();
}

RunStore::Write RunStore::checkpointOf(const Run& run, const RunPosition& now) const {
  return {folder_.checkpoint(journal_.size()), {now, journal_.size(), run.checkpoint()}};
}

void RunStore::save(const std::string& name, bool overwrite, const Run& run, const RunPosition& now,
                    SaveCallback done) {
  const fs::path path = folder_.save(name);
  if (const std::lock_guard lock(mutex_); writes_.size() >= mostWaiting(run.world())) {
    throw InputError("busy", fmt::format("{} saves are waiting for the disk", writes_.size()));
  }
  recordProgress(now);
  enqueue({path, {now, journal_.size(), run.checkpoint()}, std::move(done), overwrite});
}

fs::path RunStore::findSave(const std::string& name) const {
  if (fs::exists(folder_.save(name))) return folder_.save(name);
  std::vector<RunFolder> runs = runsIn(policy_.other_runs);
  if (runs.empty()) runs.push_back(folder_);
  std::vector<std::string> known;
  for (const RunFolder& run : runs) {
    if (access(run.path.c_str(), R_OK | X_OK) != 0) continue;
    if (fs::exists(run.save(name))) return run.save(name);
    for (const fs::path& file : run.saves()) known.push_back(file.stem());
  }
  throw unknownName("save", name, known);
}

void RunStore::close(const Run& run, const RunPosition& now) {
  constexpr size_t kMostRowsWrittenQuickly = 1'000'000;
  writer_ = {};
  syncer_ = {};
  journal_.sync();
  if (rowsOf(run.world()) <= kMostRowsWrittenQuickly) writeAndReport(checkpointOf(run, now), {});
}

Json RunStore::status() const {
  Json status = {{"run_dir", folder_.path.string()}, {"journal_bytes", journal_.size()}};
  const std::lock_guard lock(mutex_);
  for (const std::string* message : {&checkpoint_error_, &sync_error_, &journal_error_}) {
    if (!message->empty()) status["storage_error"] = *message;
  }
  return status;
}

void RunStore::enqueue(Write write) {
  const std::lock_guard lock(mutex_);
  writes_.push_back(std::move(write));
  queue_changed_.notify_all();
}

void RunStore::runWriter(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (queue_changed_.wait(lock, stop, [&] { return !writes_.empty() || !keyframes_.empty(); })) {
    if (writes_.empty()) {
      const WaitingKeyframe keyframe = std::move(keyframes_.front());
      keyframes_.pop_front();
      lock.unlock();
      writeKeyframe(keyframe);
      lock.lock();
      continue;
    }
    Write& write = writes_.front();
    lock.unlock();
    writeAndReport(write, stop);
    write.content = {};  // slow for a large flock, so not under the lock
    lock.lock();
    writes_.pop_front();
  }
}

void RunStore::writeAndReport(const Write& write, const std::stop_token& stop) {
  std::exception_ptr failure;
  std::string message;
  try {
    writeOne(write, stop);
  } catch (const InputError&) {
    failure = std::current_exception();
  } catch (const std::exception& error) {
    message = error.what();
    failure = std::make_exception_ptr(StorageError(message));
  }
  if (write.done) return write.done(failure);
  reportError(checkpoint_error_, message.empty() ? "" : "no checkpoint: " + message);
}

void RunStore::writeOne(const Write& write, const std::stop_token& stop) {
  if (!write.overwrite && fs::exists(write.path)) {
    throw InputError("exists",
                     fmt::format("this run has a save '{}'; replace it with overwrite=true",
                                 write.path.stem().string()));
  }
  journal_.sync();  // so that no power cut leaves a checkpoint ahead of the journal
  const bool optional = !write.done;
  freeDiskSpace(checkpointBytes(write.content), /*replaces_checkpoint=*/optional);
  AtomicFile file(write.path);
  encodeCheckpoint(write.content, [&](std::string_view bytes) {
    if (!optional || !stop.stop_requested()) file.write(bytes);
  });
  if (optional && stop.stop_requested()) return;
  file.commit();

  const std::lock_guard lock(disk_space_mutex_);
  while (folder_.checkpoints().size() > kCheckpointsKept) {
    fs::remove(folder_.checkpoints().front());
  }
  dropOlderCheckpoints(0);
}

// Keyframes take only what the rest leaves of half the cap.
void RunStore::writeKeyframe(const WaitingKeyframe& keyframe) try {
  const uint64_t half = policy_.cap_bytes / 2, used = journal_.size() + bytes_beside_journal_;
  const CheckpointFile file{keyframe.position, keyframe.journal_offset, *keyframe.state};
  const std::lock_guard lock(disk_space_mutex_);
  keyframe_files_.write(file, keyframe.count,
                        std::min(History::roomInBytes(), half - std::min(half, used)));
} catch (const std::bad_alloc&) {
  return;  // the next one may fit
}

void RunStore::syncEachSecond(const std::stop_token& stop) {
  uint64_t synced = 0;
  do {
    std::unique_lock lock(mutex_);
    queue_changed_.wait_for(lock, stop, std::chrono::seconds(1), [] { return false; });
    lock.unlock();
    try {
      journal_.requireInPlace();
      if (const uint64_t size = journal_.size(); size != synced) {
        journal_.sync();
        synced = size;
      }
      reportError(sync_error_, "");
    } catch (const StorageError& error) {
      reportError(sync_error_, error.what());
    }
  } while (!stop.stop_requested());
}

// The newest checkpoint is deleted only once a newer one is complete. It may be the only way to
// resume after damage to the journal or a change of model.
void RunStore::freeDiskSpace(uint64_t bytes, bool replaces_checkpoint) {
  const std::lock_guard lock(disk_space_mutex_);
  const uint64_t spare =
      bytesOfFiles(replaces_checkpoint ? folder_.checkpoints() : folder_.olderCheckpoints());
  if (journal_.size() + folder_.bytesBesideJournal() + bytes > policy_.cap_bytes + spare) {
    throw StorageError(
        fmt::format("{} has no room within its cap of {:g} MiB; resume it with a "
                    "larger --disk-cap, or delete saves",
                    folder_.path.string(), double(policy_.cap_bytes) / (1 << 20)));
  }
  dropOlderCheckpoints(bytes);
}

void RunStore::dropOlderCheckpoints(uint64_t wanted_bytes) {
  bytes_beside_journal_ = folder_.bytesBesideJournal();
  const uint64_t needed = journal_.size() + bytes_beside_journal_ + wanted_bytes;
  keyframe_files_.trim(SIZE_MAX, policy_.cap_bytes - std::min(policy_.cap_bytes, needed));
  for (const fs::path& file : folder_.olderCheckpoints()) {
    if (journal_.size() + bytes_beside_journal_ + wanted_bytes <= policy_.cap_bytes) return;
    bytes_beside_journal_ -= bytesOfFiles({file});
    fs::remove(file);
  }
}

// Logs an error only when it first occurs, so that a full disk is not also flooded with log lines.
void RunStore::reportError(std::string& slot, const std::string& message) {
  std::unique_lock lock(mutex_);
  const bool begins = slot.empty() && !message.empty();
  slot = message;
  lock.unlock();
  if (begins) logWarning(message);
}

}  // namespace flockd
