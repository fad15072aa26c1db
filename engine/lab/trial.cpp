#include "engine/lab/trial.h"

#include "common/json.h"
#include "engine/lab/interruption.h"
#include "engine/lab/report.h"

namespace flockd {

std::string trialTask(const Json& scenario, uint64_t steps, uint64_t average) {
  return toText({{"scenario", scenario}, {"steps", steps}, {"average", average}});
}

std::string runTrial(const std::string& task, const std::atomic<bool>* abandon) {
  const Json trial = parseJson(task);
  const uint64_t steps = trial.at("steps"), average = trial.at("average");
  Run run(trial.at("scenario"));
  MetricMeans means(metricColumns(run.world().settings()));
  for (uint64_t done = 0; done <= steps; ++done) {
    if (done > 0) run.step(abandon);
    if (abandon != nullptr && *abandon) return "";
    if (steps - done < average) means.add(run.world().measure());
  }
  return toText({{"state_hash", run.stateHash()}, {"values", means.toJson()}});
}

std::function<std::string(const std::string&)> interruptibleTrials() {
  return [abandon = &interruption()](const std::string& task) { return runTrial(task, abandon); };
}

}  // namespace flockd
