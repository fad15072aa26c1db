#include "engine/store/journal.h"

#include <fcntl.h>
#include <fmt/core.h>

#include "common/error.h"
#include "common/json.h"
#include "common/message.h"
#include "engine/sim/world.h"

namespace flockd {
namespace {

void stamp(std::string& record, const Moment& moment) {
  record.replace(0, sizeof moment, bytesOf(moment));
}

}  // namespace

JournalEntry::JournalEntry(std::string_view record) : moment(takeValue<Moment>(record)) {
  while (!record.empty()) parts.push_back(takeBytes(record, takeValue<uint64_t>(record)));
}

Json JournalEntry::command() const { return parts.empty() ? Json() : decodeMessage(parts); }

std::string journalRecord(Json command) {
  std::string record(sizeof(Moment), '\0');
  if (command.is_null()) return record;
  for (const std::string& part : encodeMessage(std::move(command))) {
    record.append(bytesOf(uint64_t{part.size()})).append(part);
  }
  return record;
}

std::string startJournal(const Json& scenario, const Moment& moment) {
  std::string record = journalRecord(
      {{"version", FLOCKD_VERSION}, {"model", kModelVersion}, {"scenario", scenario}});
  stamp(record, moment);
  return fileHeader(kJournalFormat) + recordHeader(record) + record;
}

Json scenarioOf(const JournalEntry& first) {
  Json start = first.command();
  if (!start.contains("scenario")) throw InputError("bad_file", "it starts with no scenario");
  if (start["model"] != kModelVersion) {
    throw InputError("newer_format",
                     fmt::format("model {} made this run, and model {} would not repeat it",
                                 excerpt(toText(start["model"])), kModelVersion));
  }
  return start["scenario"];
}

JournalWriter::JournalWriter(const std::filesystem::path& path)
    : path_(path),
      file_(open(path.c_str(), O_WRONLY | O_CLOEXEC)),
      size_(std::filesystem::file_size(path)) {
  if (!file_.isOpen()) fail();
}

void JournalWriter::append(std::string record, const std::function<Moment()>& apply) {
  if (lost_entry_) {
    throw StorageError(path_.string() + " has lost an entry; restart flockd with --resume");
  }
  std::string header = recordHeader(record);
  header.back() ^= 1;  // a wrong checksum
  try {
    writeAtEnd(header + record);
    stamp(record, apply());
    lost_entry_ = true;  // unless the next line succeeds
    writeAtEnd(recordHeader(record).append(record, 0, sizeof(Moment)));
    lost_entry_ = false;
  } catch (...) {
    if (ftruncate(file_.number(), static_cast<off_t>(size())) != 0) fail();
    throw;
  }
  size_ += header.size() + record.size();
}

void JournalWriter::sync() const {
  if (fdatasync(file_.number()) != 0) fail();
}

void JournalWriter::writeAtEnd(std::string_view bytes) const {
  for (auto offset = static_cast<off_t>(size()); !bytes.empty();) {
    const ssize_t written = pwrite(file_.number(), bytes.data(), bytes.size(), offset);
    if (written < 0) fail();
    bytes.remove_prefix(written);
    offset += written;
  }
}

void JournalWriter::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw StorageError(fmt::format("cannot write {}: {}", path_.string(), cause));
}

}  // namespace flockd
