#include "engine/store/recovery.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "common/log.h"
#include "engine/store/checkpoint_file.h"

namespace flockd {
namespace fs = std::filesystem;
namespace {

struct Restored {
  RunAt at;
  uint64_t journal_offset;
  fs::path file;
};

fs::path asideName(const fs::path& file) { return unusedName(file.string() + ".aside"); }

std::optional<Restored> newestGoodCheckpoint(const RunFolder& folder, Simd ceiling) {
  const std::vector<fs::path> files = folder.checkpoints();
  for (auto path = files.rbegin(); path != files.rend(); ++path) {
    try {
      const CheckpointFile file = decodeCheckpoint(MappedFile(*path).bytes());
      return Restored{{Run(file.state, ceiling), file.moment}, file.journal_offset, *path};
    } catch (const InputError& error) {
      const fs::path aside = asideName(*path);
      fs::rename(*path, aside);
      logWarning(fmt::format("{}: {}. It is now {}; the journal makes up for it", path->string(),
                             error.what(), aside.filename().string()));
    }
  }
  return std::nullopt;
}

void cutJournal(const RunFolder& folder, std::string_view bytes, const RecordReader& end) {
  if (end.ending() == RecordReader::Ending::kClean) return;
  const std::string name = folder.journal().string();
  if (end.ending() == RecordReader::Ending::kTorn) {
    logWarning(fmt::format("{}: dropped a torn last entry at byte {}", name, end.offset()));
  } else {
    const fs::path aside = asideName(folder.journal());
    writeFile(aside, bytes.substr(end.offset()));
    logWarning(fmt::format("{}: damaged at byte {}. The run goes on from there; the rest is in {}",
                           name, end.offset(), aside.filename().string()));
  }
  fs::resize_file(folder.journal(), end.offset());
}

// The journal has lost entries that a checkpoint includes. Entering the checkpoint as a `load`
// makes it the whole run again. Checkpoints go by offsets in the journal, so the later ones no
// longer fit.
RunAt bridgeGap(const RunFolder& folder, Restored restored, uint64_t good_bytes) {
  logWarning(fmt::format("{} ends before {}, so that checkpoint is copied into it",
                         folder.journal().string(), restored.file.filename().string()));
  const Json load = loadCommand("recovered", MappedFile(restored.file).bytes());
  JournalWriter journal(folder.journal());
  journal.append(journalRecord(load), [&] {
    for (const fs::path& file : folder.checkpoints()) {
      if (file > folder.checkpoint(good_bytes)) fs::rename(file, asideName(file));
    }
    return restored.at.moment;
  });
  journal.sync();
  return std::move(restored.at);
}

// Why the journal has no first entry to go by; empty if it has one. Throws for a newer format.
std::string faultAtStart(const RunFolder& folder) {
  try {
    const MappedFile file(folder.journal());
    RecordReader journal(file.bytes(), kJournalFormat);
    scenarioOf(firstEntry(journal));
    return "";
  } catch (const InputError& error) {
    if (error.code() == "newer_format") throw;
    return error.what();
  }
}

RunAt recoverWithNewJournal(const RunFolder& folder, Restored restored, const std::string& fault) {
  logWarning(fmt::format("{}: {}. A new journal starts from the checkpoint",
                         folder.journal().string(), fault));
  if (fs::exists(folder.journal())) fs::rename(folder.journal(), asideName(folder.journal()));
  writeFile(folder.journal(), startJournal({{"count", 0}}, {.steps = restored.at.moment.steps}));
  return bridgeGap(folder, std::move(restored), 0);
}

RunAt recoverWithJournal(const RunFolder& folder, std::optional<Restored> restored, Simd ceiling) {
  const MappedFile file(folder.journal());
  RecordReader journal(file.bytes(), kJournalFormat);
  RecordReader end = endOf(journal);
  if (restored && restored->journal_offset >= file.bytes().size() &&
      restored->journal_offset > end.offset()) {
    cutJournal(folder, file.bytes(), end);
    return bridgeGap(folder, std::move(*restored), end.offset());
  }
  if (restored) journal.seek(restored->journal_offset);
  if (journal.offset() > end.offset()) {
    logWarning(
        fmt::format("{}: damaged at byte {}. A later checkpoint makes up for it, but a "
                    "replay stops there",
                    folder.journal().string(), end.offset()));
    end = endOf(journal);
  }
  RunAt at = restored ? std::move(restored->at) : replayStart(journal, ceiling);
  replayEntries(at, journal, end.offset());
  cutJournal(folder, file.bytes(), end);
  return at;
}

}  // namespace

void beginRun(const RunFolder& folder, const Json& scenario, const Moment& moment) {
  writeFile(folder.journal(), startJournal(scenario, moment));
  writeFile(folder.scenario(), toText(scenario, 2) + '\n');  // for people: the journal has its own
}

RunAt recoverRun(const RunFolder& folder, Simd ceiling) {
  try {
    const std::string fault = faultAtStart(folder);
    for (const fs::path& draft : folder.drafts()) fs::remove(draft);
    std::optional<Restored> restored = newestGoodCheckpoint(folder, ceiling);
    if (fault.empty()) return recoverWithJournal(folder, std::move(restored), ceiling);
    if (!restored) throw InputError("bad_file", fault + ", and there is no good checkpoint");
    return recoverWithNewJournal(folder, std::move(*restored), fault);
  } catch (const InputError& error) {
    throw error.within(folder.journal().string());
  }
}

}  // namespace flockd
