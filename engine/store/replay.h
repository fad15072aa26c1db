#pragma once

#include <filesystem>
#include <optional>

#include "engine/control/run.h"
#include "engine/store/journal.h"

namespace flockd {

struct RunAt {
  Run run;
  Moment moment;
};

// A journal's first entry, and the run that it starts. These throw InputError.
JournalEntry firstEntry(RecordReader& journal);
RunAt replayStart(RecordReader& journal, Simd ceiling);

// Steps and commands a run as the entries up to the offset `end` say. With `until`, it stops the
// first time that the run is at that tick, after the commands given there.
// Throws InputError if an entry does not fit the run.
void replayEntries(RunAt& at, RecordReader journal, uint64_t end,
                   std::optional<uint64_t> until = {});

// Reads on to the last good entry. The reader's offset() and ending() then tell of the rest.
RecordReader endOf(RecordReader journal);

// A run folder's run, computed afresh from its journal. A daemon may still be writing it.
Run replayRun(const std::filesystem::path& folder, std::optional<uint64_t> until, Simd ceiling);

}  // namespace flockd
