#include "engine/store/replay.h"

#include <fmt/core.h>

#include <fstream>
#include <set>

#include "common/error.h"
#include "common/json.h"
#include "common/log.h"
#include "engine/store/checkpoint_file.h"
#include "engine/store/run_folder.h"

namespace flockd {
namespace {

// The effect of these is all in the entry's moment.
bool onlyPaces(const Json& command) {
  static const std::set<Json> kNames{"pause", "resume", "step", "rate", "shutdown"};
  return command.is_null() || (command.contains("cmd") && kNames.contains(command["cmd"]));
}

// Returns false if it stopped at `until`.
bool replayEntry(RunAt& at, const JournalEntry& entry, std::optional<uint64_t> until) {
  for (; at.moment.steps < entry.moment.steps; ++at.moment.steps) {
    if (at.run.world().tick() == until) return false;
    at.run.step();
  }
  if (at.run.world().tick() == until && entry.moment.tick != until) return false;
  if (const Json command = entry.command(); !onlyPaces(command)) applyChange(at.run, command);
  if (at.run.world().tick() != entry.moment.tick) {
    throw InputError("bad_file", fmt::format("it is for tick {}, but the run is at tick {}",
                                             entry.moment.tick, at.run.world().tick()));
  }
  at.moment = entry.moment;
  return true;
}

struct JournalEnd {
  uint64_t offset;
  RecordReader::Ending ending;
};

// As endOf(), on copies of a piece at a time. A daemon cuts an unfinished entry off again when it
// refuses the command, and touching that through a mapping would raise SIGBUS.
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

RunAt replayStart(RecordReader& journal, Simd ceiling) {
  const JournalEntry first = firstEntry(journal);
  return {Run(scenarioOf(first), ceiling), first.moment};
}

void replayEntries(RunAt& at, RecordReader journal, uint64_t end, std::optional<uint64_t> until) {
  for (uint64_t offset = journal.offset(); offset < end; offset = journal.offset()) {
    try {
      if (!replayEntry(at, JournalEntry(journal.next().value_or("")), until)) return;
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

Run replayRun(const std::filesystem::path& folder, std::optional<uint64_t> until, Simd ceiling) {
  const std::filesystem::path path = RunFolder{folder}.journal();
  const MappedFile file(path);
  try {
    RecordReader journal(file.bytes(), kJournalFormat);
    const JournalEnd end = endOfLiveJournal(path, file.bytes().size());
    RunAt at = replayStart(journal, ceiling);
    replayEntries(at, journal, end.offset, until);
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
      logWarning(path.string() + ": the last entry is unfinished, and was passed over");
    }
    return std::move(at.run);
  } catch (const InputError& error) {
    throw error.within(path.string());
  }
}

}  // namespace flockd
