#include "engine/lab/experiment/trial.h"

#include <algorithm>

#include "common/json.h"
#include "engine/control/timeline.h"
#include "engine/lab/cli/interruption.h"
#include "engine/lab/output/report.h"
#include "engine/scenario/scenario.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/state/footprint.h"

namespace flockd {

std::string trialTask(const Json& scenario, uint64_t steps, uint64_t average) {
  return toText({{"scenario", scenario}, {"steps", steps}, {"average", average}});
}

uint64_t trialBytes(const Json& scenario, uint64_t steps) {
  const Settings settings = settingsOf(scenario);
  const auto ticks = static_cast<double>(steps);
  double agents = 0;
  for (const Species& species : settings.species) agents += static_cast<double>(species.count);
  for (const Source& source : settings.scenery.sources) {
    const uint64_t most = std::min(source.max_count, source.remaining.value_or(UINT64_MAX));
    agents += std::min(static_cast<double>(most), source.rate * settings.dt * ticks);
  }
  const Json timeline = scenario.value("timeline", Json());
  const Timeline checked(timeline);
  for (const Json& entry : timeline) {
    const auto agents_added = findCommand(runCommands(), entry)->agents_added;
    if (agents_added == nullptr) continue;
    const double last = std::min(ticks, entry.value("until", ticks));
    const double repeats = entry.contains("every") ? last / entry["every"].get<double>() : 0;
    agents += static_cast<double>(agents_added(entry)) * (1 + repeats);
  }
  return Footprint(settings).bytesFor(static_cast<uint64_t>(std::min(agents, double{UINT32_MAX})));
}

std::string runTrial(const std::string& task, const std::atomic<bool>* abandon) {
  const Json trial = parseJson(task, kMaxWrittenJsonDepth);
  const uint64_t steps = trial.at("steps"), average = trial.at("average");
  std::string result;
  unlessAbandoned(abandon, [&] {
    Run run(trial.at("scenario"));
    MetricMeans means(metricColumns(run.world().settings()));
    for (uint64_t done = 0; done <= steps; ++done) {
      if (done > 0) run.step();
      if (steps - done < average) means.add(run.world().measure());
    }
    result = toText({{"state_hash", run.stateHash()}, {"values", means.toJson()}});
  });
  return result;
}

std::function<std::string(const std::string&)> interruptibleTrials() {
  return [abandon = &interruption()](const std::string& task) { return runTrial(task, abandon); };
}

}  // namespace flockd
