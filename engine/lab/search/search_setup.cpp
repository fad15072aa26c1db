#include "engine/lab/search/search_setup.h"

#include <fmt/core.h>

#include <array>

#include "common/assignment.h"
#include "common/error.h"
#include "common/json.h"
#include "common/text.h"
#include "engine/lab/cli/interruption.h"

namespace flockd {
namespace {

using optimize::TextbookSwarm;

// In the order of their enumerations.
const std::vector<std::string> kTopologies = {"global", "ring"};
const std::vector<std::string> kBoundRules = {"clamp", "reflect", "random"};

size_t choiceAmong(const std::vector<std::string>& names, const char* kind,
                   const std::string& name) {
  if (name.empty()) return 0;
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw unknownName(kind, name, names);
  return found - names.begin();
}

std::optional<std::pair<double, double>> parseRange(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto first = parseNumber(text.substr(0, colon)), last = parseNumber(text.substr(colon + 1));
  return first && last ? std::optional(std::pair(*first, *last)) : std::nullopt;
}

TextbookSwarm knobsOf(const SearchSetup& setup) {
  TextbookSwarm knobs;
  if (!setup.inertia.empty()) {
    if (setup.constriction)
      throw InputError("usage", "--constriction replaces --inertia; give one");
    const bool falls = setup.inertia.find(':') != std::string::npos;
    const auto range = parseRange(falls ? setup.inertia : setup.inertia + ':' + setup.inertia);
    if (!range) throw InputError("usage", "--inertia takes a number, or two such as 0.9:0.4");
    std::tie(knobs.first_inertia, knobs.last_inertia) = *range;
  }
  knobs.constriction = setup.constriction;
  knobs.c1 = setup.c1.value_or(knobs.c1);
  knobs.c2 = setup.c2.value_or(knobs.c2);
  knobs.max_velocity = setup.max_velocity.value_or(knobs.max_velocity);
  knobs.topology = TextbookSwarm::Topology(choiceAmong(kTopologies, "topology", setup.topology));
  knobs.at_bounds = TextbookSwarm::AtBounds(choiceAmong(kBoundRules, "rule", setup.at_bounds));
  return knobs;
}

decltype(optimize::Options::method) methodOf(const SearchSetup& setup) {
  const size_t method = choiceAmong({"pso", "ga", "es"}, "method", setup.method);
  const bool has_knobs = setup.textbook || setup.constriction || setup.c1 || setup.c2 ||
                         setup.max_velocity ||
                         !(setup.inertia + setup.topology + setup.at_bounds).empty();
  if (method > 0 && has_knobs)
    throw InputError("usage",
                     fmt::format("--method {} takes none of the swarm's options", setup.method));
  if (method == 1) return optimize::Genetic{};
  if (method == 2) return optimize::EvolutionStrategy{};
  if (has_knobs) return knobsOf(setup);
  return optimize::AutomaticSwarm{};
}

Json describeMethod(const optimize::Genetic& /*method*/) { return {{"method", "ga"}}; }

Json describeMethod(const optimize::EvolutionStrategy& /*method*/) { return {{"method", "es"}}; }

Json describeMethod(const optimize::AutomaticSwarm& method) {
  return {{"method", "pso"}, {"variant", "automatic"}, {"polish", method.polish}};
}

Json describeMethod(const TextbookSwarm& knobs) {
  return {{"method", "pso"},
          {"variant", "textbook"},
          {"inertia", knobs.constriction ? Json() : Json{knobs.first_inertia, knobs.last_inertia}},
          {"constriction", knobs.constriction},
          {"c1", knobs.c1},
          {"c2", knobs.c2},
          {"max_velocity", knobs.max_velocity},
          {"topology", kTopologies[static_cast<size_t>(knobs.topology)]},
          {"at_bounds", kBoundRules[static_cast<size_t>(knobs.at_bounds)]}};
}

}  // namespace

std::vector<Option> SearchSetup::optionsAfter(std::vector<Option> own) {
  const std::vector<Option> shared = {
      {"--method", "pso|ga|es",
       "A particle swarm (the default), a genetic search, or for noisy costs an evolution strategy",
       &method},
      {"--evaluations", "N", "The budget: the number of cost evaluations in a search",
       &evaluations},
      {"--iterations", "N", "The budget, as rounds of all the particles", &iterations},
      {"--particles", "N", "The population size; by default 8 to 40, depending on the budget",
       &particles},
      {"--target", "COST", "Stop at a cost this low", &target},
      {"--stall", "N", "Stop after N evaluations with no improvement", &stall},
      {"--seed", "S", "The seed of the search", &seed},
      {"--history", "FILE.csv", "Write a row for each improvement", &history},
      {"--plot", "FILE", "Plot the convergence, as .png or .svg", &plot},
      {"--textbook", "", "Use the textbook particle swarm; each option below implies this",
       &textbook},
      {"--inertia", "W|FROM:TO", "The inertia weight, fixed or falling; 0.9:0.4 by default",
       &inertia},
      {"--constriction", "", "Clerc's constriction factor in place of inertia", &constriction},
      {"--c1", "C", "The pull of a particle's own best; by default 2.05", &c1},
      {"--c2", "C", "The pull of its neighbours' best; by default 2.05", &c2},
      {"--max-velocity", "SHARE",
       "The velocity limit, as a share of each variable's range; 0.2 by default", &max_velocity},
      {"--topology", "global|ring", "Which particles are neighbours", &topology},
      {"--at-bounds", "RULE", "What happens at a bound: clamp (the default), reflect or random",
       &at_bounds}};
  own.insert(own.end(), shared.begin(), shared.end());
  return own;
}

optimize::Options SearchSetup::resolve(uint64_t default_evaluations) const {
  optimize::Options options{.method = methodOf(*this),
                            .evaluations = evaluations.value_or(default_evaluations),
                            .population = particles,
                            .seed = seed,
                            .target = target,
                            .stall = stall,
                            .interrupt = &interruption()};
  if (!iterations) return options;
  if (evaluations) throw InputError("usage", "--iterations replaces --evaluations; give one");
  options.population = options.populationSize();
  if (__builtin_mul_overflow(*iterations, *options.population, &options.evaluations)) {
    throw InputError("limit", "--iterations times --particles is too large to count");
  }
  return options;
}

optimize::Variable parseVariable(const std::string& text) {
  const size_t equals = findEquals(text);
  const auto range = parseRange(text.substr(equals + 1));
  if (equals == std::string::npos || equals == 0 || !range) {
    throw InputError("usage",
                     fmt::format("'{}' is not NAME=LOW:HIGH with finite numbers", excerpt(text)));
  }
  return {text.substr(0, equals), range->first, range->second};
}

Json toJson(const optimize::Options& options) {
  Json all = std::visit([](const auto& method) { return describeMethod(method); }, options.method);
  all.update({{"evaluations", options.evaluations}, {"particles", options.populationSize()}});
  if (options.target) all["target"] = *options.target;
  if (options.stall) all["stall"] = *options.stall;
  return all;
}

Json boundsOf(const std::vector<optimize::Variable>& variables) {
  Json all = Json::array();
  for (const auto& [name, low, high, kind] : variables) {
    all.push_back({{"name", name}, {"low", low}, {"high", high}});
    if (kind != optimize::Variable::Kind::kReal)
      all.back()["kind"] = kind == optimize::Variable::Kind::kOrder ? "order" : "integer";
  }
  return all;
}

const char* nameOf(optimize::Stop stop) {
  return std::array{"budget", "target", "stall", "interrupt"}[static_cast<size_t>(stop)];
}

}  // namespace flockd
