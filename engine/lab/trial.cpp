#include "engine/lab/trial.h"

#include "common/json.h"
#include "engine/lab/interruption.h"
#include "engine/lab/report.h"
#include "engine/sim/abandon.h"

namespace flockd {

std::string trialTask(const Json& scenario, uint64_t steps, uint64_t average) {
  return toText({{"scenario", scenario}, {"steps", steps}, {"average", average}});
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
