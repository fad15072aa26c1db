#include "engine/lab/search/tuning.h"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "common/error.h"
#include "engine/lab/cli/interruption.h"
#include "engine/lab/cli/progress.h"
#include "engine/lab/output/statistics.h"
#include "engine/lab/search/history.h"
#include "engine/scenario/scenario.h"

namespace flockd {
namespace {

constexpr uint64_t kMostTuningSeeds = 10'000;

// Violations that are worse than missing any constraint: of a setting whose runs are unfinished,
// and of one whose keys disagree, such as `min_speed` above `max_speed`.
constexpr double kUnfinished = 1e100, kRefused = 1e200;

constexpr const char* kMismatch = "mismatch";

Names namesInFormulas(const Settings& settings, const RunLength& length, bool is_match) {
  Names names = FormulaScope(settings).names();
  Names more = MetricMeans(metricColumns(settings, /*of_a_lone_species=*/true), length).names();
  if (is_match) more.emplace_back(kMismatch);
  const std::set<std::string> known(names.begin(), names.end());
  std::ranges::copy_if(more, std::back_inserter(names),
                       [&](const std::string& name) { return !known.contains(name); });
  return names;
}

}  // namespace

std::vector<Option> TuningOptions::optionsAfter(std::vector<Option> own) {
  own.insert(own.begin(), {{"--steps", "N", "Ticks in each run", &length.steps, true},
                           Setup::stopOption(length.stop_when),
                           setup.initOption(),
                           {"--minimize", "FORMULA",
                            "The cost: a formula of a run's metrics and variables", &formula, true},
                           {"--subject-to", "'A <= B'",
                            "A constraint that the run of every seed must meet; may be repeated",
                            &constraints}});
  own.insert(own.end(),
             {{"--seeds", "K", "The number of runs that a score is averaged over", &seeds},
              {"--fresh-seeds", "K",
               "Runs on new seeds, to compare the result with the starting scenario", &fresh_seeds},
              {"--average", "N", "Average the metrics over the last N ticks", &length.average}});
  return setup.optionsWith(search.optionsAfter(std::move(own)));
}

Json TuningOptions::load(const std::vector<std::filesystem::path>& inputs) const {
  for (const uint64_t count : {seeds, fresh_seeds}) {
    if (count >= 1 && count <= kMostTuningSeeds) continue;
    throw InputError(
        "usage", fmt::format("--seeds and --fresh-seeds must be from 1 to {}", kMostTuningSeeds));
  }
  length.checkAverage();
  std::vector<LabOutput> outputs = historyOutputs(search);
  outputs.push_back({out});
  if (!inputs.empty()) checkLabOutputs(outputs, inputs);
  return setup.load(outputs);
}

Tuning::Tuning(const TuningOptions& options, const Workers& workers, Json base, SearchSpace choices,
               const Match* match)
    : options_(options),
      workers_(workers),
      base_(std::move(base)),
      choices_(std::move(choices)),
      match_(match),
      first_seed_(seedOf(base_)),
      trials_(options.setup, options.length, base_,
              match != nullptr ? std::optional(match->filming()) : std::nullopt),
      names_(namesInFormulas(settingsOf(base_), options.length, match != nullptr)),
      formula_(options.formula, names_, Formula::Math::kSameBits),
      constraints_(parseConstraints(options.constraints, names_, Formula::Math::kSameBits)) {
  const StopCondition readable(options.length, settingsOf(base_));
}

// Every setting is run with the same seeds (common random numbers), so that luck does not rank
// them. An evolution strategy averages luck away instead, and takes new seeds in each round.
const std::vector<double>& Tuning::search(uint64_t default_evaluations) {
  search_ = options_.search.resolve(default_evaluations);
  search_.start = choices_.start;
  // A flock is chaotic, so the slope between two nearby settings is noise.
  if (auto* swarm = std::get_if<optimize::AutomaticSwarm>(&search_.method)) swarm->polish = false;

  ProgressLine progress("settings", search_.evaluations);
  const bool reseeds = std::holds_alternative<optimize::EvolutionStrategy>(search_.method);
  uint64_t tried = 0, first_seed = first_seed_;
  const auto objective = [&](const optimize::Points& points, std::span<optimize::Cost> costs) {
    evaluate(points, costs, first_seed);
    if (reseeds) first_seed += options_.seeds + (tried == 0 ? options_.fresh_seeds : 0);
    progress.show(tried += costs.size());
  };
  result_ = optimize::minimize(choices_.variables, objective, search_);
  if (result_.cost.violation == kRefused) {
    checkScenario(choices_.scenario_at(result_.position));
    throw InputError("bad_value", "no setting that was tried can run: " + refusal_);
  }
  if (interruption() && !result_.cost.feasible()) {
    throw std::runtime_error("interrupted before any setting had a score");
  }
  if (result_.cost.finite() && result_.cost.violation >= kUnfinished) {
    throw std::runtime_error(fmt::format(
        "every setting tried has an unfinished run, in which '{}' did not hold within {} steps",
        excerpt(options_.length.stop_when), options_.length.steps));
  }
  optimize::requireSolution(result_);
  return result_.position;
}

Json Tuning::finish() const {
  SearchSetup outputs = options_.search;
  if (match_ != nullptr) outputs.plot.clear();  // it shows the distributions instead
  writeHistory(outputs, options_.formula, {&result_, 1});
  Json report;
  options_.setup.describe(base_, report);
  report.update({{"best", {{"value", result_.cost.value}}},
                 {"evaluations", result_.evaluations},
                 {"stopped_by", nameOf(result_.stop)},
                 {"share_on_bound", result_.on_bound},
                 {"minimize", options_.formula},
                 {"seeds", options_.seeds},
                 {"search", toJson(search_)}});
  compareOnFreshSeeds(choices_.scenario_at(result_.position), report);
  trials_.describe(report);
  if (!options_.constraints.empty()) report["subject_to"] = options_.constraints;
  if (options_.length.mayStopEarly()) report["best"]["stopped"] = true;
  report["search"]["seed"] = search_.seed;
  report["interrupted"] = interruption().load();
  return report;
}

void Tuning::evaluate(const optimize::Points& points, std::span<optimize::Cost> costs,
                      uint64_t first_seed) const {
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
  const std::vector<Scores> scores = score(scenarios, first_seed, options_.seeds);
  for (size_t k = 0; k < rows.size(); ++k) costs[rows[k]] = costOf(scores[k]);
}

optimize::Cost Tuning::costOf(const Scores& scores) {
  if (std::ranges::count(scores, kRefused, &Score::violation) > 0) return {0, kRefused};
  const auto unfinished = std::ranges::count(scores, true, &Score::is_unfinished);
  if (unfinished > 0) return {0, kUnfinished * static_cast<double>(unfinished)};
  std::vector<double> values, violations;
  for (const Score& score : scores) {
    values.push_back(score.value);
    violations.push_back(score.violation);
  }
  return {meanOf(values), meanOf(violations)};
}

Json Tuning::summaryOf(const Scores& scores) const {
  std::vector<double> values;
  size_t met = 0;
  for (const Score& score : scores) {
    if (!score.is_unfinished) values.push_back(score.value);
    met += !std::isnan(score.value) && score.violation == 0 ? 1 : 0;
  }
  Json summary = toJson(spreadOf(values));
  summary["mean"] = meanOf(values);
  if (options_.length.mayStopEarly())
    summary.update({{"stopped", values.size()}, {"unfinished", scores.size() - values.size()}});
  if (!options_.constraints.empty()) summary["met_constraints"] = met;
  return summary;
}

// The search's own score is biased, because the winner was picked for doing well on those seeds.
void Tuning::compareOnFreshSeeds(const Json& tuned, Json& report) const {
  const uint64_t first = first_seed_ + options_.seeds;
  const std::vector<Scores> scores = score({base_, tuned}, first, options_.fresh_seeds);
  report["fresh_seeds"] = {{"first_seed", first},
                           {"seeds", options_.fresh_seeds},
                           {"start", summaryOf(scores[0])},
                           {"tuned", summaryOf(scores[1])}};
  if (match_ == nullptr) return;
  std::vector<Distributions> runs;
  for (const Score& score : scores[1]) runs.push_back(score.distributions);
  report["match"] = match_->report(runs);
  if (!options_.search.plot.empty()) match_->plot(options_.search.plot, runs);
}

std::vector<Tuning::Scores> Tuning::score(const std::vector<Json>& scenarios, uint64_t first,
                                          uint64_t seeds) const {
  struct Interrupted {};
  std::vector<Scores> scores(scenarios.size(), Scores(seeds));
  const auto task = [&](size_t i) {
    if (interruption()) throw Interrupted();
    Json scenario = scenarios[i / seeds];
    scenario["seed"] = first + i % seeds;
    return trials_.task(scenario);
  };
  uint64_t bytes = 0;
  for (const Json& scenario : scenarios) bytes = std::max(bytes, trials_.bytes(scenario));
  try {
    workers_.share(scenarios.size() * seeds, bytes, task, [&](size_t i, const std::string& result) {
      if (result.empty()) {
        interruption() = true;  // the signal may have reached only another rank
        return;
      }
      scores[i / seeds][i % seeds] = scoreOf(parseJson(result));
    });
  } catch (const Interrupted&) {
    // The runs that were finished still count.
  }
  return scores;
}

Tuning::Score Tuning::scoreOf(const Json& result) const {
  if (result.contains("refused")) {
    refusal_ = result["refused"];
    return {.violation = kRefused};
  }
  if (result.at("finished") == false) return {.is_unfinished = true};
  Distributions distributions = result.value("distributions", Distributions());
  Json measured = result.at("values");
  if (match_ != nullptr) measured[kMismatch] = match_->mismatchOf(distributions);
  const std::vector<double> values = numbersOf(measured, names_);
  return {formula_.evaluate(values), optimize::violationOf(constraints_, values), false,
          std::move(distributions)};
}

}  // namespace flockd
