#include "engine/store/journal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <array>

#include "common/error.h"
#include "common/json.h"
#include "common/message.h"
#include "engine/control/command.h"
#include "engine/sim/execution/abandon.h"
#include "engine/store/migration.h"

namespace flockd {
namespace {

// An entry as it is stored, in pieces. A large part is a piece of its own, and is never copied.
class StoredEntry {
 public:
  explicit StoredEntry(const EntryParts& parts) {
    constexpr size_t kLargePartBytes = 1 << 20;
    texts_.reserve(parts.size() + 1);
    texts_.emplace_back(kRecordHeaderBytes + sizeof(RunPosition), '\0');
    for (const std::string_view part : parts) {
      texts_.back().append(bytesOf(uint64_t{part.size()}));
      if (part.size() < kLargePartBytes) {
        texts_.back().append(part);
        continue;
      }
      pieces_.insert(pieces_.end(), {texts_.back(), part});
      texts_.emplace_back();
    }
    pieces_.emplace_back(texts_.back());
  }

  // An unfinished entry has a wrong checksum.
  void seal(const RunPosition& position, bool is_finished) {
    char* front = texts_.front().data();
    bytesOf(position).copy(front + kRecordHeaderBytes, sizeof position);
    std::vector<std::string_view> payload = pieces_;
    payload.front().remove_prefix(kRecordHeaderBytes);
    recordHeader(payload).copy(front, kRecordHeaderBytes);
    front[kRecordHeaderBytes - 1] ^= is_finished ? 0 : 1;
  }

  std::span<const std::string_view> pieces() const { return pieces_; }
  std::string_view sealed() const {
    return pieces_[0].substr(0, kRecordHeaderBytes + sizeof(RunPosition));
  }

 private:
  std::vector<std::string> texts_;
  std::vector<std::string_view> pieces_;
};

}  // namespace

JournalEntry::JournalEntry(std::string_view record) : position(takeValue<RunPosition>(record)) {
  while (!record.empty()) parts.push_back(takeBytes(record, takeValue<uint64_t>(record)));
}

Json JournalEntry::command() const {
  if (parts.empty()) return {};
  Json text = parseJson(parts[0], kMaxWrittenJsonDepth);
  if (parts.size() == 1) return text;
  const CommandSpec* spec = findCommand(allCommands(), text);
  if (spec != nullptr && spec->journals_file) return text;
  return decodeMessage(parts, kMaxWrittenJsonDepth);
}

std::string loadCommand(const std::string& name, std::optional<uint32_t> model) {
  Json command = {{"cmd", "load"}, {"name", name}, {"file", {{"$binary", 0}}}};
  if (model) command["model"] = *model;
  return toText(command);
}

std::string startJournal(const Json& scenario, const RunPosition& position) {
  const std::string text =
      toText({{"version", FLOCKD_VERSION}, {"model", kModelVersion}, {"scenario", scenario}});
  StoredEntry entry({text});
  entry.seal(position, /*is_finished=*/true);
  std::string bytes = fileHeader(kJournalFormat);
  for (const std::string_view piece : entry.pieces()) bytes.append(piece);
  return bytes;
}

JournalStart::JournalStart(const JournalEntry& first) {
  Json start = first.command();
  if (!start.contains("scenario") || !start["model"].is_number_unsigned())
    throw InputError("bad_file", "it starts with no scenario");
  requireKnownModel(start["model"]);
  model = start["model"];
  migrate(start["scenario"], model);
  scenario = std::make_shared<Json>(std::move(start["scenario"]));
}

JournalWriter::JournalWriter(const std::filesystem::path& path)
    : path_(path), file_(open(path.c_str(), O_WRONLY | O_CLOEXEC)) {
  if (!file_.isOpen()) fail();
  size_ = std::filesystem::file_size(path);
}

uint64_t JournalWriter::bytesOfEntry(const EntryParts& parts) {
  uint64_t bytes = kRecordHeaderBytes + sizeof(RunPosition);
  for (const std::string_view part : parts) bytes += sizeof(uint64_t) + part.size();
  return bytes;
}

void JournalWriter::append(const EntryParts& parts, const std::function<RunPosition()>& apply) {
  if (lost_entry_) {
    throw StorageError(path_.string() + " has lost an entry; restart flockd with --resume");
  }
  requireInPlace();
  StoredEntry entry(parts);
  entry.seal({}, /*is_finished=*/false);
  try {
    writeAtEnd(entry.pieces());
    const RunPosition position = apply();
    lost_entry_ = true;  // unless the next lines succeed
    entry.seal(position, /*is_finished=*/true);
    writeAtEnd(std::array{entry.sealed()});
    lost_entry_ = false;
  } catch (...) {
    if (ftruncate(file_.number(), static_cast<off_t>(size())) != 0) fail();
    throw;
  }
  size_ += bytesOfEntry(parts);
}

void JournalWriter::sync() const {
  requireInPlace();
  if (fdatasync(file_.number()) != 0) fail();
}

// A file that has been deleted can still be written to, and nothing would ever read it.
void JournalWriter::requireInPlace() const {
  struct stat named {
  }, opened{};
  if (stat(path_.c_str(), &named) != 0 || fstat(file_.number(), &opened) != 0) fail();
  if (named.st_ino != opened.st_ino || named.st_dev != opened.st_dev)
    throw StorageError(fmt::format("cannot write {}: it has been replaced", path_.string()));
}

void JournalWriter::writeAtEnd(std::span<const std::string_view> pieces) const {
  constexpr size_t kMostAtOnce = 16 << 20;
  auto offset = static_cast<off_t>(size());
  for (std::string_view bytes : pieces) {
    while (!bytes.empty()) {
      if (bytes.size() > kMostAtOnce) stopIfAbandoned();
      const ssize_t written =
          pwrite(file_.number(), bytes.data(), std::min(bytes.size(), kMostAtOnce), offset);
      if (written < 0) fail();
      bytes.remove_prefix(written);
      offset += written;
    }
  }
}

void JournalWriter::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw StorageError(fmt::format("cannot write {}: {}", path_.string(), cause));
}

}  // namespace flockd
