#include "engine/server/journalled_run.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/json.h"
#include "common/message.h"
#include "engine/scenario/named_files.h"
#include "engine/scenario/scenario.h"
#include "engine/store/upgrade.h"

namespace flockd {

JournalledRun::JournalledRun(RunAt start, Keeper* keeper)
    : run_(std::move(start.run)), now_(start.moment), keeper_(keeper) {}

const Moment& JournalledRun::moment() {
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
  if (keeper_ == nullptr) return apply();
  const std::vector<std::string> parts = encodeMessage(command);
  recordParts({parts.begin(), parts.end()}, apply);
}

void JournalledRun::recordParts(const EntryParts& parts, const std::function<void()>& apply) {
  keeper_->record(parts, [&] {
    apply();
    return moment();
  });
}

Json JournalledRun::load(const std::string& name) {
  const MappedFile file(requireKeeper().findSave(name));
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

void JournalledRun::save(const std::string& name, bool overwrite, Keeper::Done done) {
  requireKeeper().save(name, overwrite, run_, moment(), std::move(done));
}

void JournalledRun::upkeep() {
  if (keeper_ != nullptr) keeper_->upkeep(run_, moment());
}

void JournalledRun::close() {
  if (keeper_ != nullptr) keeper_->close(run_, moment());
}

Keeper& JournalledRun::requireKeeper() const {
  if (keeper_ != nullptr) return *keeper_;
  throw InputError("no_run_dir", "saves need a run folder, and this daemon has --no-run-dir");
}

}  // namespace flockd
