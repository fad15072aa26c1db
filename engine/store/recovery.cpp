#include "engine/store/recovery.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "common/log.h"
#include "engine/store/checkpoint_file.h"
#include "engine/store/keyframe_files.h"
#include "engine/store/upgrade.h"

namespace flockd {
namespace fs = std::filesystem;
namespace {

struct Restored {
  PositionedRun at;
  uint64_t journal_offset;
  fs::path file;
};

fs::path asideName(const fs::path& file) { return unusedName(file.string() + ".aside"); }

void cutJournal(const RunFolder& folder, std::string_view bytes, const RecordReader& end) {
  if (end.ending() == RecordReader::Ending::kClean) return;
  const std::string name = folder.journal().string();
  if (end.ending() == RecordReader::Ending::kTorn) {
    logWarning(fmt::format("{}: dropped an incomplete last entry at byte {}", name, end.offset()));
  } else {
    const fs::path aside = asideName(folder.journal());
    writeFile(aside, bytes.substr(end.offset()));
    logWarning(
        fmt::format("{}: damaged at byte {}. The run continues from there; the rest is in {}", name,
                    end.offset(), aside.filename().string()));
  }
  fs::resize_file(folder.journal(), end.offset());
}

// Why the journal's first entry cannot be used, or an empty string if it can.
std::string faultAtStart(const RunFolder& folder) {
  try {
    const MappedFile file(folder.journal());
    RecordReader journal(file.bytes(), kJournalFormat);
    const JournalStart readable(firstEntry(journal));
    return "";
  } catch (const InputError& error) {
    if (error.isTemporary() || error.code() == "newer_format") throw;
    return error.what();
  }
}

// Recovery changes no file until the run has been restored in memory.
class Recovery {
 public:
  Recovery(const RunFolder& folder, Hardware hardware) : folder_(folder), hardware_(hardware) {}

  PositionedRun recover(const ReplayObserver& observer) {
    const std::string fault = faultAtStart(folder_);
    if (fault.empty()) const JournalWriter writable(folder_.journal());
    std::optional<Restored> restored = newestGoodCheckpoint();
    if (fault.empty()) return withJournal(std::move(restored), observer);
    if (!restored) throw InputError("bad_file", fault + ", and there is no good checkpoint");
    return withNewJournal(std::move(*restored), fault);
  }

 private:
  std::optional<Restored> newestGoodCheckpoint() {
    const std::vector<fs::path> files = folder_.checkpoints();
    for (auto path = files.rbegin(); path != files.rend(); ++path) {
      try {
        const CheckpointFile file = decodeCheckpoint(MappedFile(*path).bytes());
        return Restored{
            {Run(file.state, hardware_), file.position, file.model}, file.journal_offset, *path};
      } catch (const InputError& error) {
        if (error.isTemporary()) throw;
        unusable_.emplace_back(*path, error.what());
      }
    }
    return std::nullopt;
  }

  void tidyUp() const {
    for (const fs::path& temp_file : folder_.tempFiles()) fs::remove(temp_file);
    for (const auto& [file, fault] : unusable_) {
      const fs::path aside = asideName(file);
      fs::rename(file, aside);
      logWarning(fmt::format("{}: {}. It is now {}; the state is rebuilt from the journal",
                             file.string(), fault, aside.filename().string()));
    }
  }

  PositionedRun withJournal(std::optional<Restored> restored,
                            const ReplayObserver& observer) const {
    const MappedFile file(folder_.journal());
    RecordReader journal(file.bytes(), kJournalFormat);
    RecordReader end = endOf(journal);
    if (restored && restored->journal_offset >= file.bytes().size() &&
        restored->journal_offset > end.offset()) {
      tidyUp();
      cutJournal(folder_, file.bytes(), end);
      return bridgeGap(std::move(*restored), end.offset());
    }
    if (restored) journal.seek(restored->journal_offset);
    if (journal.offset() > end.offset()) {
      logWarning(
          fmt::format("{}: damaged at byte {}. The run resumes from a later checkpoint, but a "
                      "replay stops there",
                      folder_.journal().string(), end.offset()));
      end = endOf(journal);
    }
    PositionedRun at = restored ? std::move(restored->at) : replayStart(journal, hardware_);
    replayEntries(at, journal, end.offset(), std::nullopt, observer);
    tidyUp();
    cutJournal(folder_, file.bytes(), end);
    return at;
  }

  PositionedRun withNewJournal(Restored restored, const std::string& fault) const {
    const fs::path journal = folder_.journal();
    tidyUp();
    logWarning(
        fmt::format("{}: {}. A new journal starts from the checkpoint", journal.string(), fault));
    if (fs::exists(journal)) fs::rename(journal, asideName(journal));
    writeFile(journal, startJournal({{"count", 0}}, {.steps = restored.at.position.steps}));
    return bridgeGap(std::move(restored), 0);
  }

  // The journal has lost entries that a checkpoint includes. Appending the checkpoint as a `load`
  // makes the journal complete again. Checkpoints are named by journal offset, so later ones are no
  // longer valid and are set aside.
  PositionedRun bridgeGap(Restored restored, uint64_t good_bytes) const {
    logWarning(fmt::format("{} ends before {}, so that checkpoint is copied into it",
                           folder_.journal().string(), restored.file.filename().string()));
    KeyframeFiles(folder_, {}).trim(0, 0);
    const MappedFile checkpoint(restored.file);
    JournalWriter journal(folder_.journal());
    journal.append({loadCommand("recovered", restored.at.model), checkpoint.bytes()}, [&] {
      for (const fs::path& file : folder_.checkpoints()) {
        if (file > folder_.checkpoint(good_bytes)) fs::rename(file, asideName(file));
      }
      return restored.at.position;
    });
    journal.sync();
    return std::move(restored.at);
  }

  const RunFolder& folder_;
  Hardware hardware_;
  std::vector<std::pair<fs::path, std::string>> unusable_;  // checkpoints, each with its fault
};

}  // namespace

void beginRun(const RunFolder& folder, const Json& scenario, const RunPosition& position) {
  writeFile(folder.journal(), startJournal(scenario, position));
  writeFile(folder.scenario(), toText(scenario, 2) + '\n');  // for people: the journal has its own
}

PositionedRun recoverRun(const RunFolder& folder, Hardware hardware,
                         const ReplayObserver& observer) {
  try {
    PositionedRun at = Recovery(folder, hardware).recover(observer);
    upgradeJournal(at, folder.journal());
    return at;
  } catch (const InputError& error) {
    throw error.within(folder.journal().string());
  }
}

}  // namespace flockd
