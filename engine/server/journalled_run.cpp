#include "engine/server/journalled_run.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/json.h"
#include "common/message.h"
#include "engine/scenario/named_files.h"
#include "engine/scenario/scenario.h"
#include "engine/store/upgrade.h"

namespace flockd {

JournalledRun::JournalledRun(PositionedRun start, RunStore* store)
    : run_(std::move(start.run)),
      now_(start.position),
      store_(store),
      history_(store != nullptr ? store->recallHistory() : History(run_.world().tick())) {
  maintainHistory();
}

const RunPosition& JournalledRun::position() {
  now_.tick = run_.world().tick();
  return now_;
}

void JournalledRun::step() {
  history_.step(run_);
  ++now_.steps;
}

Json JournalledRun::apply(const CommandSpec& spec, const Json& command) {
  if (!spec.changes_world) return run_.apply(command);
  if (spec.journals_file)
    return history_.apply(run_, spec, command, std::bind_front(&JournalledRun::recordJump, this));
  if (spec.takes_step)
    return applyAndRecord(spec, command);  // it comes each tick, so it is not copied

  // The journal holds a shipped scenario in full, since a later version may ship another.
  Json expanded = command;
  readNamedScenarios(expanded, shippedScenario);
  return applyAndRecord(spec, expanded);
}

Json JournalledRun::applyAndRecord(const CommandSpec& spec, const Json& command) {
  Json reply;
  record(command, [&] { reply = history_.apply(run_, spec, command); });
  return reply;
}

// With its state, so that a replay or a resume needs no history.
void JournalledRun::recordJump(Json entry, const Checkpoint& state,
                               const std::function<void()>& commit) {
  if (store_ == nullptr) return commit();
  entry.erase("id");  // which may hold anything
  entry["file"] = {{"$binary", 0}};
  recordParts({toText(entry), encodeCheckpoint({now_, 0, state})}, commit);
}

// A full disk must not keep anyone from stopping the run, but the reply reports the failure.
void JournalledRun::recordPaceCommand(const Json& command) {
  try {
    record(command, [] {});
  } catch (const StorageError& error) {
    throw StorageError(fmt::format("done, but not written to disk: {}", error.what()));
  }
}

void JournalledRun::record(const Json& command, const std::function<void()>& apply) {
  if (store_ == nullptr) return apply();
  const std::vector<std::string> parts = encodeMessage(command);
  recordParts({parts.begin(), parts.end()}, apply);
}

void JournalledRun::recordParts(const EntryParts& parts, const std::function<void()>& apply) {
  store_->record(parts, [&] {
    apply();
    return position();
  });
}

Json JournalledRun::load(const std::string& name) {
  const MappedFile file(requireStore().findSave(name));
  try {
    CheckpointFile save = decodeCheckpoint(file.bytes());
    Json reply{{"count", save.state.agents.size()}};
    for (const std::string& warning : modelWarningsOf(save)) reply["warnings"].push_back(warning);
    recordParts({loadCommand(name), file.bytes()},
                [&] { history_.load(run_, std::move(save.state)); });
    for (const std::string& warning : run_.warnings()) reply["warnings"].push_back(warning);
    return reply;
  } catch (const InputError& error) {
    throw error.within(fmt::format("the save '{}'", name));
  }
}

void JournalledRun::save(const std::string& name, bool overwrite, RunStore::SaveCallback done) {
  requireStore().save(name, overwrite, run_, position(), std::move(done));
}

void JournalledRun::maintainHistory() {
  std::shared_ptr<const Checkpoint> keyframe = history_.maintain(run_);
  if (keyframe && store_ != nullptr)
    store_->keepKeyframe(std::move(keyframe), position(), history_.keyframeCount());
}

void JournalledRun::maintain() {
  maintainHistory();
  if (store_ != nullptr) store_->maintain(run_, position());
}

void JournalledRun::close() {
  if (store_ != nullptr) store_->close(run_, position());
}

RunStore& JournalledRun::requireStore() const {
  if (store_ != nullptr) return *store_;
  throw InputError("no_run_dir", "saves need a run folder, and this daemon has --no-run-dir");
}

}  // namespace flockd
