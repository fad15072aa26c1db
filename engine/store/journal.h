#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/json_fwd.h"
#include "common/records.h"
#include "common/system.h"

// The journal determines the whole run: a first entry with the scenario, then each command in the
// order applied. An entry with no command is a progress mark.
namespace flockd {

constexpr FileFormat kJournalFormat{"FLOCKJNL", 1, "journal"};

// Something could not be written to disk.
class StorageError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

// How far a run has come, and how it is paced. Files hold these bytes as they are in memory.
struct RunPosition {
  uint64_t steps = 0;  // since the start: unlike the tick, no command turns it back
  uint64_t tick = 0;
  double rate = 0;
  uint64_t paused = 0;

  bool operator==(const RunPosition&) const = default;
};

// The text of a command, and then its binary parts. A mark has none.
using EntryParts = std::vector<std::string_view>;

struct JournalEntry {
  explicit JournalEntry(std::string_view record);  // throws InputError

  // Null for a mark. A `load` has its file in the second part, and that is not copied.
  Json command() const;

  RunPosition position;  // just after the command
  EntryParts parts;
};

// The text of a `load`, which the journal keeps with the file, so that a replay needs no other.
// With `model`, the entries after it are of that model.
std::string loadCommand(const std::string& name, std::optional<uint32_t> model = {});

// The bytes of a new journal.
std::string startJournal(const Json& scenario, const RunPosition& position);

struct JournalStart {
  explicit JournalStart(const JournalEntry& first);  // throws InputError

  std::shared_ptr<const Json> scenario;  // as today's model would hold it
  uint32_t model = 0;
};

class JournalWriter {
 public:
  // Appends to the existing file.
  explicit JournalWriter(const std::filesystem::path& path);

  // Writes the entry as an unfinished one, calls `apply`, and then finishes it in place. So a
  // full disk throws StorageError before anything has changed, and a command that is refused, or
  // that kills the process, is never replayed.
  void append(const EntryParts& parts, const std::function<RunPosition()>& apply);
  static uint64_t bytesOfEntry(const EntryParts& parts);

  // Any thread may call these.
  void sync() const;
  void requireInPlace() const;  // throws StorageError if it has been deleted or moved
  uint64_t size() const { return size_; }

 private:
  void writeAtEnd(std::span<const std::string_view> pieces) const;
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  Descriptor file_;
  std::atomic<uint64_t> size_ = 0;
  bool lost_entry_ = false;  // if so, later entries would replay on a different world
};

}  // namespace flockd
