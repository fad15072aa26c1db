#include "engine/lab/experiment/setup.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "engine/gpu/devices.h"
#include "engine/io/state_reader.h"
#include "engine/lab/experiment/missing_state.h"
#include "engine/lab/output/report.h"
#include "engine/scenario/scenario.h"

namespace flockd {

std::vector<Option> Setup::optionsWith(const std::vector<Option>& own) {
  std::vector<Option> options = {
      {"scenario", "FILE|NAME", "A scenario file, or the name of a shipped one", &scenario, true},
      {"--set", "KEY=VALUE", "Change a key of the scenario; may be repeated", &assignments},
      {"--threads", "T", "The number of threads; one per core by default", &threads}};
  options.insert(options.begin() + 2, own.begin(), own.end());
  return options;
}

Option Setup::simdOption() {
  return {"--simd", "NAME",
          "The widest instruction set to use: avx512, avx2, sse4, neon or portable", &simd};
}

Option Setup::deviceOption() {
  return {"--device", "NAME", "Compute on cpu, cuda (an NVIDIA GPU) or cuda-on-cpu", &device};
}

Hardware Setup::hardware() const { return {simdNamed(simd), deviceNamed(device)}; }

Option Setup::initOption() {
  return {"--init", "IN.csv",
          "Start from the agents in this file, instead of placing `count` agents", &init};
}

Option Setup::stopOption(std::string& formula) {
  return {"--stop-when", "FORMULA", "End a run once this is true; --steps is then the upper limit",
          &formula};
}

Json Setup::load(const std::vector<LabOutput>& outputs) const {
  const FilesRead files;
  Json loaded = loadScenario(scenario, assignments);
  checkLabOutputs(outputs, files.paths(), init);
  return loaded;
}

Run Setup::start(const Json& loaded, const std::string& last_state) const {
  if (init.empty() && start_tick != 0) throw InputError("usage", "--start-tick needs --init");
  const Hardware chosen = hardware();
  const StateFile state =
      init.empty() ? StateFile() : readState(init, settingsOf(loaded), start_tick);
  if (state.holds_more) checkOutputs({{last_state}}, {init});
  for (const std::string& warning : state.warnings) {
    warnAbout(init, warning);
  }
  try {
    if (init.empty()) return Run(loaded, chosen);
    Run run(loaded, state.agents, start_tick, chosen);
    const auto missing = missingState(loaded, state.agents, run.world());
    if (start_tick > 0 && !missing.empty()) {
      fmt::print(stderr,
                 "flocklab: {} lacks {}, so this run may differ from the one that wrote it; to "
                 "continue a run exactly, use --save and --load\n",
                 init, fmt::join(missing, " and "));
    }
    return run;
  } catch (const InputError& error) {
    throw scenario.empty() ? error
                           : error.within(init.empty() ? scenario : scenario + " with " + init);
  }
}

Json Setup::onThreads(const std::function<Json()>& experiment) const {
  Json result;
  withThreads(threads, [&] { result = experiment(); });
  return result;
}

void Setup::describe(Json loaded, Json& report) const {
  report["seed"] = seedOf(loaded);
  report["settings"] = std::move(loaded);
  if (!init.empty()) report.update({{"init", init}, {"start_tick", start_tick}});
}

}  // namespace flockd
