#include "engine/store/replay.h"

#include <fmt/core.h>

#include <chrono>
#include <fstream>

#include "common/error.h"
#include "common/json.h"
#include "common/log.h"
#include "engine/control/command.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/safety/lenient_scope.h"
#include "engine/store/checkpoint_file.h"
#include "engine/store/migration.h"
#include "engine/store/run_folder.h"
#include "engine/store/upgrade.h"

namespace flockd {
namespace {

void applyLoad(PositionedRun& at, const JournalEntry& entry, const Json& command) {
  const Json model = command.value("model", Json());
  if (model.is_number_unsigned()) requireKnownModel(model);
  if (entry.parts.size() != 2) throw InputError("bad_file", "a load comes without its file");
  at.run.restore(decodeCheckpoint(entry.parts[1]).state);
  if (model.is_number_unsigned()) at = {std::move(at.run), at.position, model};
}

void applyEntry(PositionedRun& at, const JournalEntry& entry) {
  Json command = entry.command();
  const CommandSpec* spec = findCommand(allCommands(), command);
  // The entry's position already holds the whole effect of a progress mark or a change of pace.
  if (command.is_null() || (spec != nullptr && spec->onlyPaces())) return;
  const Json name = command.contains("cmd") ? command["cmd"] : Json();
  try {
    if (spec != nullptr && spec->journals_file) return applyLoad(at, entry, command);
    migrate(command, at.model);
    std::optional<LenientScope> lenient;  // model 1 took what is now refused
    if (at.model == 1) lenient.emplace();
    at.run.apply(command);
  } catch (const InputError& error) {
    if (at.model == kModelVersion || error.isTemporary() || error.code() == "newer_format") throw;
    at.dropped_commands.push_back(fmt::format("{} at tick {} no longer applies: {}", toText(name),
                                              at.run.world().tick(), error.what()));
    if (spec != nullptr && spec->takes_step) at.run.step();  // its tick still passes
  }
}

class ProgressLog {
 public:
  ProgressLog(RecordReader journal, uint64_t end) {
    for (; journal.offset() < end; ++entries_)
      last_ = JournalEntry(journal.next().value_or("")).position;
  }

  const RunPosition& last() const { return last_; }

  void note(const PositionedRun& at, uint64_t entries_done) {
    if (Clock::now() < due_) return;
    due_ = Clock::now() + kEvery;
    logInfo(fmt::format(
        "replaying: at tick {}, with {} steps and {} entries to go", at.run.world().tick(),
        last_.steps - std::min(last_.steps, at.position.steps), entries_ - entries_done));
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds kEvery{2};

  RunPosition last_;
  uint64_t entries_ = 0;
  Clock::time_point due_ = Clock::now() + kEvery / 2;
};

// Returns false if it stopped at `until`.
bool replayEntry(PositionedRun& at, const JournalEntry& entry, std::optional<uint64_t> until,
                 const std::function<void()>& between_steps) {
  const auto tick = [&] { return at.run.world().tick(); };
  for (; between_steps(), at.position.steps < entry.position.steps; ++at.position.steps) {
    if (tick() == until) return false;
    at.run.step();
  }
  if (tick() == until && entry.position.tick != until) return false;
  applyEntry(at, entry);
  if (tick() != entry.position.tick && at.model == kModelVersion) {
    throw InputError("bad_file", fmt::format("it is for tick {}, but the run is at tick {}",
                                             entry.position.tick, tick()));
  }
  at.has_other_ticks |= tick() != entry.position.tick;
  at.position = entry.position;
  at.position.tick = tick();
  return true;
}

struct JournalEnd {
  uint64_t offset;
  RecordReader::Ending ending;
};

// As endOf(), but it reads the file in pieces. A live daemon truncates an unfinished entry when it
// refuses the command, and reading that through a memory mapping would raise SIGBUS.
JournalEnd endOfLiveJournal(const std::filesystem::path& path, uint64_t size) {
  constexpr size_t kPieceBytes = 1 << 20;
  const size_t first_entry = fileHeader(kJournalFormat).size();
  std::ifstream file(path, std::ios::binary);
  std::string window;  // the file's header, and then what follows the entries that were dropped
  for (uint64_t dropped = 0;;) {
    const size_t held = window.size();
    const size_t wanted = std::min<uint64_t>(size - dropped - held, std::max(kPieceBytes, held));
    window.resize(held + wanted);
    window.resize(held + file.read(&window[held], static_cast<std::streamsize>(wanted)).gcount());
    const RecordReader end = endOf({window, kJournalFormat});
    const bool all_read = !file || dropped + window.size() == size;
    if (all_read || end.ending() == RecordReader::Ending::kDamaged)
      return {dropped + end.offset(), end.ending()};
    dropped += end.offset() - first_entry;
    window.erase(first_entry, end.offset() - first_entry);
  }
}

}  // namespace

JournalEntry firstEntry(RecordReader& journal) {
  const std::optional<std::string_view> record = journal.next();
  if (!record) throw InputError("bad_file", "the first entry is damaged");
  return JournalEntry(*record);
}

PositionedRun replayStart(RecordReader& journal, Hardware hardware) {
  const JournalEntry first = firstEntry(journal);
  const JournalStart start(first);
  return {Run(*start.scenario, hardware), first.position, start.model};
}

void replayEntries(PositionedRun& at, RecordReader journal, uint64_t end,
                   std::optional<uint64_t> until, const ReplayObserver& observer) {
  ProgressLog progress(journal, end);
  uint64_t entries_done = 0;
  const std::function<void()> between_steps = [&] {
    stopIfAbandoned();
    progress.note(at, entries_done);
    if (observer) observer(at, progress.last());
  };
  for (uint64_t offset = journal.offset(); offset < end;
       offset = journal.offset(), ++entries_done) {
    try {
      if (!replayEntry(at, JournalEntry(journal.next().value_or("")), until, between_steps)) return;
    } catch (const InputError& error) {
      throw error.within(fmt::format("the entry at byte {}", offset));
    }
  }
}

RecordReader endOf(RecordReader journal) {
  while (journal.next()) {
  }
  return journal;
}

Run replayRun(const std::filesystem::path& folder, std::optional<uint64_t> until,
              Hardware hardware) {
  const std::filesystem::path path = RunFolder{folder}.journal();
  const MappedFile file(path);
  try {
    RecordReader journal(file.bytes(), kJournalFormat);
    const JournalEnd end = endOfLiveJournal(path, file.bytes().size());
    PositionedRun at = replayStart(journal, hardware);
    replayEntries(at, journal, end.offset, until);
    logModelChanges(at, file.bytes().substr(0, end.offset), path);
    const uint64_t tick = at.run.world().tick();
    if (tick == until) return std::move(at.run);
    if (end.ending == RecordReader::Ending::kDamaged) {
      throw InputError("bad_file", fmt::format("damaged at byte {}; --until {} replays all that is "
                                               "before it",
                                               end.offset, tick));
    }
    if (until) {
      throw InputError("bad_value", fmt::format("the run ends at tick {}, and was never at tick {}",
                                                tick, *until));
    }
    if (end.ending == RecordReader::Ending::kTorn) {
      logWarning(path.string() + ": the last entry is incomplete, and was skipped");
    }
    return std::move(at.run);
  } catch (const InputError& error) {
    throw error.within(path.string());
  }
}

}  // namespace flockd
