// flocklab tune: searches a scenario's keys for the least value of a formula of the metrics, or for
// the best match to tracks.
#include "common/assignment.h"
#include "common/error.h"
#include "common/files.h"
#include "engine/lab/experiment/trial.h"
#include "engine/lab/search/tuned_keys.h"
#include "engine/lab/search/tuning.h"
#include "engine/scenario/scenario.h"

namespace flockd {
namespace {

constexpr uint64_t kSettingsForEachKey = 100, kFewestForAMatch = 300, kSeedsForAMatch = 2;

struct TuneOptions : TuningOptions {
  std::vector<std::string> ranges;
  TrackSetup tracks;
  std::optional<uint64_t> steps, average, given_seeds;  // which a match may decide
};

Json tuneKeys(const TuneOptions& options, const Workers& workers, const Json& base,
              const Match* match) {
  const TunedKeys keys(base, options.ranges);
  const auto scenario_at = [&](std::span<const double> point) {
    Json scenario = base;
    const Json values = keys.valuesAt(point);
    for (const auto& item : values.items()) setKey(scenario, item.key(), item.value());
    return scenario;
  };
  Tuning tuning(options, workers, base, {keys.variables(), keys.start(), scenario_at}, match);
  const std::vector<double>& best = tuning.search(std::max(
      kSettingsForEachKey * options.ranges.size(), match != nullptr ? kFewestForAMatch : 0));
  writeFile(options.out, toText(scenario_at(best), 2) + "\n");

  Json report = tuning.finish();
  report["best"]["values"] = keys.valuesAt(best);
  report["vary"] = boundsOf(keys.variables());
  return report;
}

Json tuneToFormula(TuneOptions options, const Workers& workers) {
  const auto require = [](bool is_given, const std::string& option) {
    if (!is_given) throw InputError("usage", option + " is required, unless there is a --match");
  };
  require(options.steps.has_value(), "--steps");
  require(!options.formula.empty(), "--minimize");
  require(!options.ranges.empty(), "--vary");
  const TrackSetup& tracks = options.tracks;
  if (tracks.frame_rate || tracks.first_frame || tracks.last_frame || !tracks.unit.empty())
    throw InputError("usage", "--fps, --unit, --from and --to need the tracks of a --match");
  options.length.steps = options.steps.value_or(0);
  options.length.average = options.average.value_or(1);
  options.seeds = options.given_seeds.value_or(options.seeds);
  return tuneKeys(options, workers, options.load(), nullptr);
}

Json tuneToTracks(TuneOptions options, const Workers& workers) {
  options.seeds = options.given_seeds.value_or(kSeedsForAMatch);
  Json base = options.load({options.tracks.path});
  std::vector<std::string> set_keys;
  for (const std::string& text : options.setup.assignments)
    set_keys.push_back(text.substr(0, findEquals(text)));
  Match match(options.tracks, options.tracks.read(), base);
  match.adapt(base, set_keys);
  if (options.ranges.empty()) options.ranges = match.usualRanges(base, set_keys);
  match.plan(base, options.steps, options.average);
  options.length.steps = match.filming().last_tick;
  if (options.formula.empty()) options.formula = "mismatch";
  const bool has_no_knobs =
      std::holds_alternative<optimize::AutomaticSwarm>(options.search.resolve(1).method);
  if (options.search.method.empty() && has_no_knobs) options.search.method = "es";
  return tuneKeys(options, workers, base, &match);
}

Json runTune(const TuneOptions& options) {
  const Workers workers(options.setup.threads, interruptibleTrials());
  if (!workers.leads()) return {};
  return (options.tracks.path.empty() ? tuneToFormula : tuneToTracks)(options, workers);
}

}  // namespace

Subcommand tuneSubcommand() {
  const auto options = std::make_shared<TuneOptions>();
  std::vector<Option> own = options->tracks.options();
  own.insert(
      own.begin(),
      {{"--vary", "KEY=LOW:HIGH", "A key to search; may be repeated", &options->ranges},
       {"--out", "BEST.json", "Write the scenario with the best values", &options->out, true},
       {"--match", "TRACKS",
        "Fit the scenario to these tracks, which give defaults for --steps, --minimize and --vary; "
        "--plot then compares the distributions",
        &options->tracks.path}});
  std::vector<Option> all = options->optionsAfter(std::move(own));
  for (Option& option : all) {
    if (option.name == "--steps") option.target = &options->steps;
    if (option.name == "--average") option.target = &options->average;
    if (option.name == "--seeds") {
      option.target = &options->given_seeds;
      option.help += "; 3 by default, or 2 with --match";
    }
    if (option.name == "--steps" || option.name == "--minimize") option.required = false;
  }
  return {"tune",
          "Tune a scenario's keys to minimise a formula, or to match tracks",
          "flocklab tune classic --steps 300 --vary weights.alignment=0:2 "
          "--minimize 'abs(polarization - 0.5)' --out best.json",
          all,
          [options] { return runTune(*options); },
          Subcommand::kOnAllRanks};
}

}  // namespace flockd
