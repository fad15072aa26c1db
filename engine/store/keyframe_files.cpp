#include "engine/store/keyframe_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "common/error.h"
#include "common/json.h"
#include "common/log.h"

namespace flockd {
namespace fs = std::filesystem;
namespace {

std::shared_ptr<const Checkpoint> stateIn(std::string_view bytes) {
  return std::make_shared<Checkpoint>(decodeCheckpoint(bytes).state);
}

Keyframe keyframeInJournal(const fs::path& path, uint64_t offset, uint64_t bytes) {
  return {bytes, [=] {
            const MappedFile file(path);
            RecordReader journal(file.bytes(), kJournalFormat);
            journal.seek(offset);
            return stateIn(JournalEntry(journal.next().value_or("")).parts.at(1));
          }};
}

// Tells a history what the entries of a journal say, from one position on.
class Recall {
 public:
  Recall(uint64_t steps, uint64_t tick) : history(tick), steps_(steps), tick_(tick) {}

  void stepTo(uint64_t steps, std::optional<uint64_t> tick) {
    if (steps < steps_) throw InputError("bad_file", "a keyframe does not fit the journal");
    tick_ = tick.value_or(tick_ + (steps - steps_));
    history.noteSteps(steps - std::exchange(steps_, steps), tick_);
  }

  void take(const JournalEntry& entry, const fs::path& journal, uint64_t offset) {
    const Json command = entry.command();
    const CommandSpec* spec = findCommand(allCommands(), command);
    const uint64_t tick = entry.position.tick;
    if (spec == nullptr || !spec->changes_world) return stepTo(entry.position.steps, tick);
    // An entry has only the tick after its command.
    const bool may_jump = spec->journals_file || tick == 0;
    stepTo(entry.position.steps,
           may_jump ? std::nullopt : std::optional(tick - (spec->takes_step ? 1 : 0)));
    tick_ = tick;
    if (!spec->journals_file) return history.noteCommand(*spec, command, tick);
    history.noteState(*spec, command, keyframeInJournal(journal, offset, entry.parts.back().size()),
                      tick);
  }

  History history;

 private:
  uint64_t steps_, tick_;
};

}  // namespace

KeyframeFiles::KeyframeFiles(const RunFolder& folder, const RunPosition& end) : folder_(folder) {
  const uint64_t journal_bytes = bytesOfFiles({folder.journal()});
  std::error_code ignored;
  for (const fs::path& path : folder.keyframes()) {
    File file{.bytes = bytesOfFiles({path})};
    char dash = 0;
    std::istringstream(path.filename()) >> file.journal_offset >> dash >> file.steps >> dash >>
        file.tick;
    if (path == pathOf(file) && file.journal_offset <= journal_bytes && file.steps <= end.steps) {
      files_.push_back(file);
      bytes_ += file.bytes;
    } else {
      fs::remove(path, ignored);
    }
  }
  std::ranges::sort(files_, {},
                    [](const File& file) { return std::pair(file.journal_offset, file.steps); });
}

// With the model in the name, those of another model are deleted too.
fs::path KeyframeFiles::pathOf(const File& file) const {
  return folder_.path / fmt::format("{:015}-{}-{}-m{}.keyframe", file.journal_offset, file.steps,
                                    file.tick, kModelVersion);
}

History KeyframeFiles::recall(const RunPosition& end) const {
  try {
    if (!files_.empty()) return recallFromJournal(end);
  } catch (const InputError& error) {
    logWarning(fmt::format("the history for undo and rewind is lost: {}", error.what()));
  }
  return History(end.tick);
}

History KeyframeFiles::recallFromJournal(const RunPosition& end) const {
  const MappedFile mapped(folder_.journal());
  RecordReader journal(mapped.bytes(), kJournalFormat);
  journal.seek(files_.front().journal_offset);
  Recall recall(files_.front().steps, files_.front().tick);
  for (auto file = files_.begin();;) {
    const uint64_t offset = journal.offset();
    for (; file != files_.end() && file->journal_offset == offset; ++file) {
      recall.stepTo(file->steps, file->tick);
      recall.history.noteKeyframe(
          {file->bytes, [path = pathOf(*file)] { return stateIn(MappedFile(path).bytes()); }});
    }
    const std::optional<std::string_view> record = journal.next();
    if (!record) break;
    recall.take(JournalEntry(*record), folder_.journal(), offset);
  }
  if (journal.ending() != RecordReader::Ending::kClean)
    throw InputError("bad_file",
                     fmt::format("the journal is damaged at byte {}", journal.offset()));
  recall.stepTo(end.steps, end.tick);
  return std::move(recall.history);
}

void KeyframeFiles::write(const CheckpointFile& keyframe, size_t most_files, uint64_t most_bytes) {
  const File file{keyframe.journal_offset, keyframe.position.steps, keyframe.state.tick,
                  checkpointBytes(keyframe)};
  if (file.bytes > most_bytes || most_files == 0) return trim(0, 0);
  if (!files_.empty() && pathOf(files_.back()) == pathOf(file)) return;
  trim(most_files - 1, most_bytes - file.bytes);
  std::error_code ignored;
  const fs::path part = folder_.path / "unfinished.keyframe";
  std::ofstream out(part, std::ios::binary);
  encodeCheckpoint(keyframe, [&](std::string_view bytes) { out << bytes; });
  out.close();
  std::error_code failure;
  if (out) fs::rename(part, pathOf(file), failure);
  if (!out || failure) {
    fs::remove(part, ignored);
    return;
  }
  files_.push_back(file);
  bytes_ += file.bytes;
}

void KeyframeFiles::trim(size_t most_files, uint64_t most_bytes) {
  std::error_code ignored;
  for (; files_.size() > most_files || bytes_ > most_bytes; files_.erase(files_.begin())) {
    fs::remove(pathOf(files_.front()), ignored);
    bytes_ -= files_.front().bytes;
  }
}

}  // namespace flockd
