#include "engine/optimize/minimize.h"

#include <fmt/core.h>

#include <set>

#include "common/error.h"
#include "engine/optimize/methods.h"

namespace flockd::optimize {
namespace {

void require(bool holds, const std::string& message) {
  if (!holds) throw InputError("bad_value", message);
}

bool isWhole(double x) { return std::abs(x) <= 1e15 && x == std::floor(x); }

void checkVariables(const std::vector<Variable>& variables) {
  constexpr double kLargest = 1e150;  // leaves room to square a range
  require(!variables.empty() && variables.size() <= kMaxVariables,
          fmt::format("there must be 1 to {} variables, not {}", kMaxVariables, variables.size()));
  std::set<std::string> names;
  for (const auto& [name, low, high, kind] : variables) {
    require(names.insert(name).second, fmt::format("'{}' is given twice", excerpt(name)));
    require(std::abs(low) <= kLargest && std::abs(high) <= kLargest,
            fmt::format("the bounds of '{}' must lie within ±{}", excerpt(name), kLargest));
    require(kind != Variable::Kind::kInteger || (isWhole(low) && isWhole(high)),
            fmt::format("the bounds of '{}' must be whole numbers within ±1e15", excerpt(name)));
    require(kind != Variable::Kind::kOrder ||
                (low == 1 && isWhole(high) && high >= 2 && high <= kMaxVariables),
            fmt::format("the order '{}' must have 2 to {} places", excerpt(name), kMaxVariables));
    require(low <= high, fmt::format("the bounds of '{}' are reversed: {} is above {}",
                                     excerpt(name), low, high));
  }
  require(coordinatesOf(variables) <= kMaxVariables,
          fmt::format("there may be at most {} variables and places of orders", kMaxVariables));
}

void checkKnobs(const TextbookSwarm& knobs) {
  const auto within = [](const char* name, double value, double most) {
    require(value >= 0 && value <= most,
            fmt::format("{} must be from 0 to {}, not {}", name, most, value));
  };
  within("inertia", knobs.first_inertia, 2);
  within("inertia", knobs.last_inertia, 2);
  within("c1", knobs.c1, 10);
  within("c2", knobs.c2, 10);
  require(knobs.max_velocity > 0 && knobs.max_velocity <= 1,
          "the velocity limit is a share of the range, above 0 and at most 1");
  require(!knobs.constriction || knobs.c1 + knobs.c2 > 4, "constriction needs c1 + c2 above 4");
}

// The stages for numbers, which take from the present share of the budget until this one.
void searchNumbers(Search& search, Population& swarm, double until) {
  const auto at = [from = search.spent(), until](double share) {
    return from + share * (until - from);
  };
  const double adapting = canAdaptCovariance(search) ? 0.45 : 0;
  // The swarm is not told of this first descent, which would draw it into the nearest basin.
  polish(search, at(0.05));
  learnComprehensively(search, swarm, at(0.6 - adapting / 2));
  moveByDifferences(search, swarm, at(0.95 - adapting));
  polish(search, swarm.points[swarm.best()], swarm.costs[swarm.best()], at(1 - adapting));
  if (adapting > 0) adaptCovariance(search, until);
}

void run(Search& search, Population& swarm, const AutomaticSwarm& method) {
  // What is left goes to the best point, so that a gain in the last tenth means it had not settled.
  constexpr double kExploring = 0.85;
  const Encoding& encoding = search.encoding();
  if (encoding.has(Variable::Kind::kOrder)) {
    walk(search, kExploring);
  } else if (!method.polish) {
    learnComprehensively(search, swarm, 0.5);
    return moveByDifferences(search, swarm, 1);
  } else {
    fitFromManyStarts(search, 0.7);
    if (!encoding.isPlain()) walk(search, encoding.smooth().empty() ? 0.6 : search.spent() + 0.2);
    searchNumbers(search, swarm, kExploring);
  }
  fitFromBest(search, 0.95);
  if (method.polish) polish(search, 0.95);
  if (!encoding.isPlain()) stepRoundBest(search, encoding.smooth().empty() ? 1 : 0.95);
  if (search.best().cost.finite()) {
    const uint32_t worst = swarm.ranking().back();
    swarm.points.set(worst, search.best().position);
    swarm.costs[worst] = search.best().cost;
  }
  moveByDifferences(search, swarm, 1);
}

void run(Search& search, Population& swarm, const TextbookSwarm& knobs) {
  flyTextbookSwarm(search, swarm, knobs);
}

void run(Search& search, Population& population, const Genetic& /*method*/) {
  breed(search, population);
}

void run(Search& search, Population& population, const EvolutionStrategy& /*method*/) {
  evolve(search, population);
}

}  // namespace

size_t Options::populationSize() const {
  // A small budget is better spent on more rounds than on more points in each.
  const auto balanced = static_cast<size_t>(std::sqrt(static_cast<double>(evaluations)));
  return population.value_or(std::clamp<size_t>(balanced, 8, 40));
}

std::optional<uint64_t> Result::evaluationsTo(double value) const {
  const auto first = std::ranges::lower_bound(history, value, std::greater(), &Improvement::value);
  return first == history.end() ? std::nullopt : std::optional(first->evaluations);
}

std::optional<double> Result::valueAfter(uint64_t count) const {
  const auto next = std::ranges::upper_bound(history, count, {}, &Improvement::evaluations);
  return next == history.begin() ? std::nullopt : std::optional(std::prev(next)->value);
}

size_t coordinatesOf(const std::vector<Variable>& variables) {
  size_t count = 0;
  for (const Variable& variable : variables) count += variable.coordinates();
  return count;
}

void checkProblem(const std::vector<Variable>& variables, const Options& options) {
  checkVariables(variables);
  const size_t most = kMaxCoordinates / coordinatesOf(variables);
  require(options.populationSize() >= kMinPopulation && options.populationSize() <= most,
          fmt::format("the population must be from {} to {}", kMinPopulation, most));
  require(options.evaluations > 0, "the budget must be at least one evaluation");
  require(options.stall != 0U, "a stall must last at least one evaluation");
  require(std::isfinite(options.target.value_or(0)), "the target must be a finite number");
  require(options.start.empty() ||
              (options.start.size() == coordinatesOf(variables) &&
               std::ranges::all_of(options.start, [](double x) { return std::isfinite(x); })),
          "the starting point must have a number for each variable");
  if (const auto* knobs = std::get_if<TextbookSwarm>(&options.method)) checkKnobs(*knobs);
}

Result minimize(const std::vector<Variable>& variables, const Objective& objective,
                const Options& options) {
  checkProblem(variables, options);
  Search search(variables, objective, options);
  Population population = search.scatter();
  std::visit([&](const auto& method) { run(search, population, method); }, options.method);
  return search.finish(population);
}

void requireSolution(const Result& result) {
  if (result.cost.feasible()) return;
  if (result.evaluations == 0) throw std::runtime_error("interrupted before any cost was known");
  throw std::runtime_error(
      result.cost.finite()
          ? fmt::format(
                "none of the {} points tried meets the constraints; the nearest misses by {}",
                result.evaluations, result.cost.violation)
          : fmt::format("the cost was NaN or infinite at all {} points tried", result.evaluations));
}

}  // namespace flockd::optimize
