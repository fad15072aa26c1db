#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/json_fwd.h"
#include "common/records.h"
#include "common/system.h"

// The journal is the whole run: a first entry with the scenario, then each command in the order
// applied. An entry with no command only marks how far the run has come.
namespace flockd {

constexpr FileFormat kJournalFormat{"FLOCKJNL", 1, "journal"};

// Something could not be kept on disk.
class StorageError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

// Where a run stands. It is stored as it lies.
struct Moment {
  uint64_t steps = 0;  // since the start: unlike the tick, no command turns it back
  uint64_t tick = 0;
  double rate = 0;
  uint64_t paused = 0;

  bool operator==(const Moment&) const = default;
};

struct JournalEntry {
  explicit JournalEntry(std::string_view record);  // throws InputError
  Json command() const;                            // null for a mark

  Moment moment;  // just after the command
  std::vector<std::string_view> parts;
};

// The record for an entry, with room in front for its moment.
std::string journalRecord(Json command);

// The bytes of a new journal, and the scenario in its first entry.
// Reading throws InputError if another version of the model made the run.
std::string startJournal(const Json& scenario, const Moment& moment);
Json scenarioOf(const JournalEntry& first);

class JournalWriter {
 public:
  // Goes on at the end of the file.
  explicit JournalWriter(const std::filesystem::path& path);

  // Writes the record as an unfinished one, calls `apply`, and then finishes it in place. So a
  // full disk throws StorageError before anything has changed, and a command that is refused, or
  // that kills the process, is never replayed.
  void append(std::string record, const std::function<Moment()>& apply);

  // Any thread may call these.
  void sync() const;
  uint64_t size() const { return size_; }

 private:
  void writeAtEnd(std::string_view bytes) const;
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  Descriptor file_;
  std::atomic<uint64_t> size_;
  bool lost_entry_ = false;  // then later ones would replay on another world
};

}  // namespace flockd
