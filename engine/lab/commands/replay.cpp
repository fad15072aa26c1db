// flocklab replay: a daemon's run, computed again from its journal.
#include "engine/store/replay.h"

#include "common/json.h"
#include "engine/io/state_writer.h"
#include "engine/lab/experiment/setup.h"
#include "engine/lab/output/output_files.h"
#include "engine/lab/output/report.h"
#include "engine/store/run_folder.h"

namespace flockd {

Subcommand replaySubcommand() {
  struct ReplayOptions {
    Setup setup;
    std::string folder;
    std::optional<uint64_t> until;
    std::string out;
  };
  const auto options = std::make_shared<ReplayOptions>();
  const auto replay = [options] {
    checkLabOutputs({{options->out, LabOutput::Kind::kLastState}},
                    {RunFolder{options->folder}.journal()});
    std::optional<StateWriter> out;
    if (!options->out.empty()) out.emplace(options->out, StateWriter::Content::kOneState);
    Run run = replayRun(options->folder, options->until, options->setup.hardware());
    if (out) {
      out->write(run.world());
      out->commit();
    }
    Json report = reportOf(run);
    options->setup.describe(givenScenario(run), report);
    return report;
  };
  return {
      "replay",
      "Replay a daemon's run from its journal",
      "flocklab replay runs/monday --until 600 --out tick600.csv",
      {{"RUN_DIR", "", "The run's folder, which `flockctl status` gives", &options->folder, true},
       {"--until", "TICK", "Stop the first time that the run is at this tick", &options->until},
       {"--out", "OUT.csv", "Write the agents at the last tick", &options->out},
       {"--threads", "T", "The number of threads; one per core by default",
        &options->setup.threads},
       options->setup.simdOption(),
       options->setup.deviceOption()},
      [options, replay] { return options->setup.onThreads(replay); }};
}

}  // namespace flockd
