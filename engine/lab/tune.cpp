// flocklab tune: searches a scenario's keys for the least value of a formula of the metrics.
#include <fmt/core.h>

#include <numeric>

#include "common/error.h"
#include "common/files.h"
#include "common/formula.h"
#include "common/json.h"
#include "engine/lab/optimize_history.h"
#include "engine/lab/progress.h"
#include "engine/lab/report.h"
#include "engine/lab/setup.h"
#include "engine/lab/statistics.h"
#include "engine/lab/trial.h"
#include "engine/lab/tune_keys.h"
#include "engine/lab/workers.h"
#include "engine/scenario/scenario.h"

namespace flockd {
namespace {

constexpr uint64_t kSettingsForEachKey = 100;
constexpr uint64_t kMostTuningSeeds = 10'000;

struct TuneOptions {
  Setup setup;
  SearchSetup search;
  uint64_t steps = 0, seeds = 3, fresh_seeds = 10, average = 1;
  std::vector<std::string> ranges;
  std::string formula, out;
};

using Scores = std::vector<double>;  // one for each seed; NaN where a run was not made

double meanOf(const Scores& scores) {
  return std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(scores.size());
}

class Tuning {
 public:
  Tuning(const TuneOptions& options, const Workers& workers)
      : options_(options),
        workers_(workers),
        base_(options.setup.load()),
        keys_(base_, options.ranges),
        first_seed_(settingsOf(base_).seed),
        metrics_(namesOf(metricColumns(settingsOf(base_)))),
        formula_(options.formula, metrics_, Formula::Math::kSameBits) {}

  const Json& base() const { return base_; }
  const TunedKeys& keys() const { return keys_; }

  Json scenarioAt(std::span<const double> point) const {
    Json scenario = base_;
    const Json values = keys_.valuesAt(point);
    for (const auto& item : values.items()) setKey(scenario, item.key(), item.value());
    return scenario;
  }

  // Every setting meets the same seeds, so that luck does not rank them.
  optimize::Result search(const optimize::Options& options) {
    ProgressLine progress("settings", options.evaluations);
    uint64_t tried = 0;
    const auto objective = [&](const optimize::Points& points, std::span<optimize::Cost> costs) {
      evaluate(points, costs);
      progress.show(tried += costs.size());
    };
    optimize::Result result = optimize::minimize(keys_.variables(), objective, options);
    if (result.cost.violation == kRefused) checkScenario(scenarioAt(result.position));
    optimize::requireSolution(result);
    return result;
  }

  // The search's own score flatters the winner, which was picked for doing well on those seeds.
  Json compareOnFreshSeeds(const Json& tuned) {
    const uint64_t first = first_seed_ + options_.seeds;
    const std::vector<Scores> scores = score({base_, tuned}, first, options_.fresh_seeds);
    const auto summary = [](const Scores& own) {
      Json spread = toJson(spreadOf(own));
      spread["mean"] = meanOf(own);
      return spread;
    };
    return {{"first_seed", first},
            {"seeds", options_.fresh_seeds},
            {"start", summary(scores[0])},
            {"tuned", summary(scores[1])}};
  }

 private:
  // The violation of a setting whose keys disagree, such as `min_speed` above `max_speed`.
  static constexpr double kRefused = 1;

  void evaluate(const optimize::Points& points, std::span<optimize::Cost> costs) {
    std::vector<Json> scenarios;
    std::vector<size_t> rows;
    for (size_t row = 0; row < costs.size(); ++row) {
      Json scenario = scenarioAt(points[row]);
      try {
        checkScenario(scenario);
        scenarios.push_back(std::move(scenario));
        rows.push_back(row);
      } catch (const InputError&) {
        costs[row] = {0, kRefused};
      }
    }
    const std::vector<Scores> scores = score(scenarios, first_seed_, options_.seeds);
    for (size_t k = 0; k < rows.size(); ++k) costs[rows[k]] = meanOf(scores[k]);
  }

  std::vector<Scores> score(const std::vector<Json>& scenarios, uint64_t first, uint64_t seeds) {
    struct Interrupted {};
    std::vector<Scores> scores(scenarios.size(), Scores(seeds, NAN));
    const auto task = [&](size_t i) {
      if (interruption()) throw Interrupted();
      Json scenario = scenarios[i / seeds];
      scenario["seed"] = first + i % seeds;
      return trialTask(scenario, options_.steps, options_.average);
    };
    try {
      workers_.share(scenarios.size() * seeds, task, [&](size_t i, const std::string& result) {
        scores[i / seeds][i % seeds] = scoreOf(parseJson(result).at("values"));
      });
    } catch (const Interrupted&) {
      // The runs that were finished still count.
    }
    return scores;
  }

  double scoreOf(const Json& measured) {
    std::vector<double> values;
    for (const std::string& name : metrics_) {
      values.push_back(measured.at(name).is_null() ? NAN : measured.at(name).get<double>());
    }
    return formula_.evaluate(values);
  }

  const TuneOptions& options_;
  const Workers& workers_;
  Json base_;
  TunedKeys keys_;
  uint64_t first_seed_;
  std::vector<std::string> metrics_;
  Formula formula_;
};

void checkTuning(const TuneOptions& options) {
  for (const uint64_t seeds : {options.seeds, options.fresh_seeds}) {
    if (seeds >= 1 && seeds <= kMostTuningSeeds) continue;
    throw InputError(
        "usage", fmt::format("--seeds and --fresh-seeds must be from 1 to {}", kMostTuningSeeds));
  }
  checkAverage(options.average, options.steps);
  options.setup.requireOwnFiles({options.out, options.search.history, options.search.plot});
  checkWritable(options.out);
  checkHistory(options.search);
}

Json runTune(const TuneOptions& options) {
  const Workers workers(options.setup.threads, runTrial);
  if (!workers.leads()) return {};

  checkTuning(options);
  Tuning tuning(options, workers);
  optimize::Options search = options.search.resolve(kSettingsForEachKey * options.ranges.size());
  search.start = tuning.keys().start();
  // A flock is chaotic, so the slope between two nearby settings is noise.
  if (auto* swarm = std::get_if<optimize::AutomaticSwarm>(&search.method)) swarm->polish = false;

  const optimize::Result result = tuning.search(search);
  const Json tuned = tuning.scenarioAt(result.position);
  writeFile(options.out, toText(tuned, 2) + "\n");
  writeHistory(options.search, options.formula, {&result, 1});

  Json report = options.setup.describe(tuning.base());
  report.update(
      {{"best",
        {{"value", result.cost.value}, {"values", tuning.keys().valuesAt(result.position)}}},
       {"fresh_seeds", tuning.compareOnFreshSeeds(tuned)},
       {"evaluations", result.evaluations},
       {"stopped_by", nameOf(result.stop)},
       {"share_on_bound", result.on_bound},
       {"minimize", options.formula},
       {"vary", boundsOf(tuning.keys().variables())},
       {"steps", options.steps},
       {"average", options.average},
       {"seeds", options.seeds},
       {"search", toJson(search)}});
  report["search"]["seed"] = search.seed;
  report["interrupted"] = interruption().load();
  return report;
}

}  // namespace

Subcommand tuneSubcommand() {
  const auto options = std::make_shared<TuneOptions>();
  return {
      "tune", "Search a scenario's keys for the least value of a formula of the metrics",
      "flocklab tune classic --steps 300 --vary weights.alignment=0:2 "
      "--minimize 'abs(polarization - 0.5)' --out best.json",
      options->setup.optionsWith(options->search.optionsAfter({
          {"--steps", "N", "Ticks in each run", &options->steps, true},
          {"--vary", "KEY=LOW:HIGH", "A key to search; may be repeated", &options->ranges, true},
          {"--minimize", "FORMULA", "Of the metrics of a run", &options->formula, true},
          {"--out", "BEST.json", "The scenario with the best values", &options->out, true},
          {"--seeds", "K", "Runs that a setting's score is the mean of", &options->seeds},
          {"--fresh-seeds", "K", "Runs that compare it with the start", &options->fresh_seeds},
          {"--average", "N", "Take the metrics' means over the last N ticks", &options->average},
      })),
      [options] { return runTune(*options); }};
}

}  // namespace flockd
