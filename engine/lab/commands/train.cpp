// flocklab train: fits the neural law's weights to a formula of the metrics.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "common/error.h"
#include "common/files.h"
#include "engine/lab/experiment/trial.h"
#include "engine/lab/search/tuning.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/weights.h"

namespace flockd {
namespace {

constexpr uint64_t kSettingsForEachWeight = 30;
constexpr double kWeightRange = 2;

struct TrainOptions : TuningOptions {
  std::string species;
  uint64_t hidden = 4;
};

std::string learnerOf(const Settings& settings, const std::string& named) {
  Names learners;
  for (const Species& species : settings.species) {
    if (factsOf(species.law).reads("network")) learners.push_back(species.name);
  }
  if (learners.empty())
    throw InputError("bad_value",
                     "no species has the law neural; try --set species.NAME.law=neural");
  if (named.empty() && learners.size() == 1) return learners.front();
  if (std::ranges::count(learners, named) > 0) return named;
  throw InputError("usage", fmt::format("--species must name a species with the law neural: {}",
                                        fmt::join(learners, ", ")));
}

Network blankNetwork(uint64_t hidden) {
  if (hidden > Network::kMostUnits)
    throw InputError("usage", fmt::format("--hidden may be at most {}", Network::kMostUnits));
  Network network;
  size_t inputs = Network::kInputs.size();
  for (const size_t units : {hidden, Network::kOutputs.size()}) {
    if (units == 0) continue;
    network.layers.emplace_back(units, Network::Unit(inputs + 1));
    inputs = units;
  }
  return network;
}

void forEachWeight(Network& network, auto visit) {
  for (Network::Layer& layer : network.layers) {
    for (Network::Unit& unit : layer) std::ranges::for_each(unit, visit);
  }
}

// Rounded before they are tried, so that a short file holds the very weights that were scored.
Network withWeights(Network network, std::span<const double> point) {
  const double* next = point.data();
  forEachWeight(network, [&](double& weight) { weight = std::round(*next++ * 1000) / 1000; });
  return network;
}

// One unit a line.
std::string weightsText(const Network& network, const Json& about) {
  Names layers;
  for (const Network::Layer& layer : network.layers) {
    Names units;
    for (const Network::Unit& unit : layer) units.push_back(toText(unit));
    layers.push_back(fmt::format("[{}]", fmt::join(units, ",\n     ")));
  }
  return fmt::format("{{\n  \"about\": {},\n  \"layers\": [\n    {}\n  ]\n}}\n", toText(about),
                     fmt::join(layers, ",\n    "));
}

Json runTrain(const TrainOptions& options) {
  const Workers workers(options.setup.threads, interruptibleTrials());
  if (!workers.leads()) return {};

  const Json loaded = options.load();
  const std::string learner = learnerOf(settingsOf(loaded), options.species);
  Network blank = blankNetwork(options.hidden);
  SearchSpace choices{.scenario_at = [&](std::span<const double> point) {
    Json scenario = loaded;
    setKey(scenario, "species." + learner + ".network", toJson(withWeights(blank, point)));
    return scenario;
  }};
  forEachWeight(blank, [&](double weight) {
    choices.variables.push_back(
        {fmt::format("w{}", choices.start.size()), -kWeightRange, kWeightRange});
    choices.start.push_back(weight);
  });

  Tuning tuning(options, workers, choices.scenario_at(choices.start), choices);
  const Network best =
      withWeights(blank, tuning.search(kSettingsForEachWeight * choices.start.size()));
  const Json about{
      {"inputs", Network::kInputs}, {"outputs", Network::kOutputs}, {"minimize", options.formula}};
  writeFile(options.out, weightsText(best, about));

  Json report = tuning.finish();
  report.update(
      {{"species", learner}, {"hidden", options.hidden}, {"weights", choices.start.size()}});
  return report;
}

}  // namespace

Subcommand trainSubcommand() {
  const auto options = std::make_shared<TrainOptions>();
  return {"train",
          "Fit the neural law's weights to a formula of the metrics",
          "flocklab train learned --steps 500 --minimize caught --out evade.json",
          options->optionsAfter({
              {"--out", "WEIGHTS.json", "Write the best network", &options->out, true},
              {"--species", "NAME", "The species to train, if several have the law neural",
               &options->species},
              {"--hidden", "UNITS", "The size of the hidden layer; 0 for none", &options->hidden},
          }),
          [options] { return runTrain(*options); },
          Subcommand::kOnAllRanks};
}

}  // namespace flockd
