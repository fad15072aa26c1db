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
    : run_(std::move(start.run)), now_(start.position), store_(store) {}

const RunPosition& JournalledRun::position() {
  now_.tick = run_.world().tick();
  return now_;
}

void JournalledRun::step() {
  run_.step();
  ++now_.steps;
}

Json JournalledRun::apply(const CommandSpec& spec, const Json& command) {
  if (!spec.changes_world) return run_.apply(command);
  if (spec.takes_step) return applyAndRecord(command);  // it comes each tick, so it is not copied

  // The journal holds a shipped scenario in full, since a later version may ship another.
  Json expanded = command;
  readNamedScenarios(expanded, shippedScenario);
  return applyAndRecord(expanded);
}

Json JournalledRun::applyAndRecord(const Json& command) {
  Json reply;
  record(command, [&] { reply = run_.apply(command); });
  return reply;
}

// A full disk must not keep anyone from stopping the run, but the reply reports the failure.
void JournalledRun::recordPaceCommand(const Json& command) {
  try {
    record(command, [] {});
  } catch (const StorageError& error) {
    throw StorageError(fmt::format("done, but not kept: {}", error.what()));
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
    const CheckpointFile save = decodeCheckpoint(file.bytes());
    Json reply{{"count", save.state.agents.size()}};
    for (const std::string& warning : modelWarningsOf(save)) reply["warnings"].push_back(warning);
    recordParts({loadCommand(name), file.bytes()}, [&] { run_.restore(save.state); });
    return reply;
  } catch (const InputError& error) {
    throw error.within(fmt::format("the save '{}'", name));
  }
}

void JournalledRun::save(const std::string& name, bool overwrite, RunStore::SaveCallback done) {
  requireStore().save(name, overwrite, run_, position(), std::move(done));
}

void JournalledRun::maintain() {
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
