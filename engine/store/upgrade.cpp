#include "engine/store/upgrade.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/error.h"
#include "common/json.h"
#include "common/log.h"
#include "engine/control/model_changes.h"
#include "engine/store/migration.h"

namespace flockd {
namespace {

void noteState(ModelUsage& usage, const Checkpoint& state) {
  usage.noteScenario(parseJson(state.run, kMaxWrittenJsonDepth));
}

// Reads up to the entry with which a later model took over.
void noteJournal(ModelUsage& usage, std::string_view bytes, uint32_t model) {
  RecordReader journal(bytes, kJournalFormat);
  usage.noteScenario(*JournalStart(firstEntry(journal)).scenario);
  while (const std::optional<std::string_view> record = journal.next()) {
    const JournalEntry entry(*record);
    Json command = entry.command();
    if (command.contains("model") && command["model"] > model) return;
    migrate(command, model);
    usage.noteCommand(command);
    if (!command.contains("file") || entry.parts.size() != 2) continue;
    try {
      noteState(usage, decodeCheckpoint(entry.parts[1]).state);
    } catch (const InputError& error) {
      if (error.isTemporary()) throw;  // otherwise a replay names it among the dropped commands
    }
  }
}

std::string sentenceOn(const std::vector<std::string>& changes, uint32_t model) {
  const std::string cause =
      changes.empty() ? ""
                      : fmt::format(" It uses what has changed: {}.", fmt::join(changes, "; "));
  return fmt::format("made by model {}, and continues under model {}, so its results may differ.{}",
                     model, kModelVersion, cause);
}

}  // namespace

std::vector<std::string> modelWarningsOf(const CheckpointFile& save) {
  if (save.model == kModelVersion) return {};
  ModelUsage usage;
  noteState(usage, save.state);
  const std::vector<std::string> changes = usage.changesSince(save.model);
  if (changes.empty()) return {};
  return {"this save was " + sentenceOn(changes, save.model)};
}

void logModelChanges(const PositionedRun& at, std::string_view journal,
                     const std::filesystem::path& name) {
  if (at.model == kModelVersion) return;
  ModelUsage usage;
  noteJournal(usage, journal, at.model);
  usage.noteScenario(at.run.scenario());  // the journal may be damaged before a checkpoint
  const std::vector<std::string> changes = usage.changesSince(at.model);
  if (changes.empty() && at.dropped_commands.empty() && !at.has_other_ticks) return;
  logWarning(fmt::format("{}: this run was {}", name.string(), sentenceOn(changes, at.model)));
  for (const std::string& dropped : at.dropped_commands) logWarning(dropped);
}

void upgradeJournal(PositionedRun& at, const std::filesystem::path& journal) {
  if (at.model == kModelVersion) return;
  logModelChanges(at, MappedFile(journal).bytes(), journal);
  const std::string state = encodeCheckpoint({at.position, 0, at.run.checkpoint()});
  JournalWriter writer(journal);
  writer.append({loadCommand("upgraded", kModelVersion), state}, [&] { return at.position; });
  writer.sync();
  at = {std::move(at.run), at.position};
}

}  // namespace flockd
