#include "engine/lab/search/tuning.h"

#include <fmt/core.h>

#include <numeric>

#include "common/error.h"
#include "engine/lab/cli/interruption.h"
#include "engine/lab/cli/progress.h"
#include "engine/lab/experiment/trial.h"
#include "engine/lab/output/report.h"
#include "engine/lab/output/statistics.h"
#include "engine/lab/search/history.h"
#include "engine/scenario/scenario.h"

namespace flockd {
namespace {

constexpr uint64_t kMostTuningSeeds = 10'000;

// The violation of a setting whose keys disagree, such as `min_speed` above `max_speed`.
constexpr double kRefused = 1;

double meanOf(const std::vector<double>& scores) {
  return std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(scores.size());
}

}  // namespace

std::vector<Option> TuningOptions::optionsAfter(std::vector<Option> own) {
  own.insert(own.begin(), {{"--steps", "N", "Ticks in each run", &steps, true},
                           {"--minimize", "FORMULA", "Of the metrics of a run", &formula, true}});
  own.insert(own.end(),
             {{"--seeds", "K", "Runs that a setting's score is the mean of", &seeds},
              {"--fresh-seeds", "K", "Runs that compare it with the start", &fresh_seeds},
              {"--average", "N", "Take the metrics' means over the last N ticks", &average}});
  return setup.optionsWith(search.optionsAfter(std::move(own)));
}

Json TuningOptions::load() const {
  for (const uint64_t count : {seeds, fresh_seeds}) {
    if (count >= 1 && count <= kMostTuningSeeds) continue;
    throw InputError(
        "usage", fmt::format("--seeds and --fresh-seeds must be from 1 to {}", kMostTuningSeeds));
  }
  checkAverage(average, steps);
  std::vector<LabOutput> outputs = historyOutputs(search);
  outputs.push_back({out});
  return setup.load(outputs);
}

Tuning::Tuning(const TuningOptions& options, const Workers& workers, Json base, SearchSpace choices)
    : options_(options),
      workers_(workers),
      base_(std::move(base)),
      choices_(std::move(choices)),
      first_seed_(seedOf(base_)),
      metrics_(namesOf(metricColumns(settingsOf(base_)))),
      formula_(options.formula, metrics_, Formula::Math::kSameBits) {}

// Every setting is run with the same seeds (common random numbers), so that luck does not rank
// them.
const std::vector<double>& Tuning::search(uint64_t default_evaluations) {
  search_ = options_.search.resolve(default_evaluations);
  search_.start = choices_.start;
  // A flock is chaotic, so the slope between two nearby settings is noise.
  if (auto* swarm = std::get_if<optimize::AutomaticSwarm>(&search_.method)) swarm->polish = false;

  ProgressLine progress("settings", search_.evaluations);
  uint64_t tried = 0;
  const auto objective = [&](const optimize::Points& points, std::span<optimize::Cost> costs) {
    evaluate(points, costs);
    progress.show(tried += costs.size());
  };
  result_ = optimize::minimize(choices_.variables, objective, search_);
  if (result_.cost.violation == kRefused) checkScenario(choices_.scenario_at(result_.position));
  if (interruption() && !result_.cost.feasible()) {
    throw std::runtime_error("interrupted before any setting had a score");
  }
  optimize::requireSolution(result_);
  return result_.position;
}

Json Tuning::finish() const {
  writeHistory(options_.search, options_.formula, {&result_, 1});
  Json report;
  options_.setup.describe(base_, report);
  report.update({{"best", {{"value", result_.cost.value}}},
                 {"fresh_seeds", compareOnFreshSeeds(choices_.scenario_at(result_.position))},
                 {"evaluations", result_.evaluations},
                 {"stopped_by", nameOf(result_.stop)},
                 {"share_on_bound", result_.on_bound},
                 {"minimize", options_.formula},
                 {"steps", options_.steps},
                 {"average", options_.average},
                 {"seeds", options_.seeds},
                 {"search", toJson(search_)}});
  report["search"]["seed"] = search_.seed;
  report["interrupted"] = interruption().load();
  return report;
}

void Tuning::evaluate(const optimize::Points& points, std::span<optimize::Cost> costs) const {
  std::vector<Json> scenarios;
  std::vector<size_t> rows;
  for (size_t row = 0; row < costs.size(); ++row) {
    Json scenario = choices_.scenario_at(points[row]);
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

// The search's own score is biased, because the winner was picked for doing well on those seeds.
Json Tuning::compareOnFreshSeeds(const Json& tuned) const {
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

std::vector<Tuning::Scores> Tuning::score(const std::vector<Json>& scenarios, uint64_t first,
                                          uint64_t seeds) const {
  struct Interrupted {};
  std::vector<Scores> scores(scenarios.size(), Scores(seeds, NAN));
  const auto task = [&](size_t i) {
    if (interruption()) throw Interrupted();
    Json scenario = scenarios[i / seeds];
    scenario["seed"] = first + i % seeds;
    return trialTask(scenario, options_.steps, options_.average);
  };
  uint64_t bytes = 0;
  for (const Json& scenario : scenarios)
    bytes = std::max(bytes, trialBytes(scenario, options_.steps));
  try {
    workers_.share(scenarios.size() * seeds, bytes, task, [&](size_t i, const std::string& result) {
      if (result.empty()) {
        interruption() = true;  // the signal may have reached only another rank
        return;
      }
      scores[i / seeds][i % seeds] = scoreOf(parseJson(result).at("values"));
    });
  } catch (const Interrupted&) {
    // The runs that were finished still count.
  }
  return scores;
}

double Tuning::scoreOf(const Json& measured) const {
  std::vector<double> values;
  for (const std::string& name : metrics_) {
    values.push_back(measured.at(name).is_null() ? NAN : measured.at(name).get<double>());
  }
  return formula_.evaluate(values);
}

}  // namespace flockd
