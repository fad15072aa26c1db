// flocklab tune: searches a scenario's keys for the least value of a formula of the metrics.
#include "common/files.h"
#include "engine/lab/experiment/trial.h"
#include "engine/lab/search/tuned_keys.h"
#include "engine/lab/search/tuning.h"
#include "engine/scenario/scenario.h"

namespace flockd {
namespace {

constexpr uint64_t kSettingsForEachKey = 100;

struct TuneOptions : TuningOptions {
  std::vector<std::string> ranges;
};

Json runTune(const TuneOptions& options) {
  const Workers workers(options.setup.threads, interruptibleTrials());
  if (!workers.leads()) return {};

  const Json base = options.load();
  const TunedKeys keys(base, options.ranges);
  const auto scenario_at = [&](std::span<const double> point) {
    Json scenario = base;
    const Json values = keys.valuesAt(point);
    for (const auto& item : values.items()) setKey(scenario, item.key(), item.value());
    return scenario;
  };
  Tuning tuning(options, workers, base, {keys.variables(), keys.start(), scenario_at});
  const std::vector<double>& best = tuning.search(kSettingsForEachKey * options.ranges.size());
  writeFile(options.out, toText(scenario_at(best), 2) + "\n");

  Json report = tuning.finish();
  report["best"]["values"] = keys.valuesAt(best);
  report["vary"] = boundsOf(keys.variables());
  return report;
}

}  // namespace

Subcommand tuneSubcommand() {
  const auto options = std::make_shared<TuneOptions>();
  return {
      "tune",
      "Search a scenario's keys for the least value of a formula of the metrics",
      "flocklab tune classic --steps 300 --vary weights.alignment=0:2 "
      "--minimize 'abs(polarization - 0.5)' --out best.json",
      options->optionsAfter({
          {"--vary", "KEY=LOW:HIGH", "A key to search; may be repeated", &options->ranges, true},
          {"--out", "BEST.json", "The scenario with the best values", &options->out, true},
      }),
      [options] { return runTune(*options); },
      Subcommand::kOnAllRanks};
}

}  // namespace flockd
