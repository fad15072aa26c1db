#include "engine/lab/experiment/saves.h"

#include <fmt/format.h>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "engine/lab/output/report.h"
#include "engine/scenario/plan.h"
#include "engine/scenario/scenario.h"
#include "engine/store/checkpoint_file.h"
#include "engine/store/upgrade.h"

namespace flockd {
namespace {

Run readSave(const std::string& path, Hardware hardware) {
  const MappedFile bytes(path);
  try {
    const CheckpointFile file = decodeCheckpoint(bytes.bytes());
    for (const std::string& warning : modelWarningsOf(file)) warnAbout(path, warning);
    return Run(file.state, hardware);
  } catch (const InputError& error) {
    throw error.within(path);
  }
}

// If a scenario is named too, an assignment that the saved run started with only describes that
// run. Applying it again would undo later changes to the key.
Json valuesToSet(const Setup& setup, const Json& given) {
  Json values = Json::object();
  for (const std::string& assignment : setup.assignments) {
    const auto [key, value] = parseAssignment(assignment);
    Json edited = given;
    setKey(edited, key, value);
    if (setup.scenario.empty() || edited != given) values[key] = value;
  }
  return values;
}

}  // namespace

void writeSave(const std::string& path, const Run& run) {
  AtomicFile file(path);
  encodeCheckpoint({.state = run.checkpoint()}, [&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

Run loadSave(const std::string& path, const Setup& setup, const std::vector<LabOutput>& outputs) {
  if (!setup.init.empty() || setup.start_tick != 0) {
    throw InputError("usage",
                     "a save has its agents and its tick; leave out --init and --start-tick");
  }
  Json named;
  if (setup.scenario.empty()) {
    checkLabOutputs(outputs, {});
  } else {
    named = Plan::read(setup.load(outputs)).scenario(false);
  }
  Run run = readSave(path, setup.hardware());
  const Json given = givenScenario(run);
  if (named == given) return run;
  if (const Json values = valuesToSet(setup, given); !values.empty()) {
    const uint64_t tick = run.world().tick();
    run.apply({{"cmd", "set"}, {"values", values}});
    if (run.world().tick() != tick) {
      throw InputError(
          "usage",
          "a new seed, world or map restarts the run, so it cannot be combined with --load");
    }
  }
  if (!named.is_null() && named != givenScenario(run)) {
    fmt::print(stderr,
               "flocklab: {} holds a different scenario from {}, and continues with its own\n",
               path, setup.scenario);
  }
  return run;
}

}  // namespace flockd
