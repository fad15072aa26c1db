#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "engine/optimize/constraint.h"
#include "engine/optimize/objective.h"

// Minimises a function within bounds. The result depends on the seed and the costs alone.
namespace flockd::optimize {

// Spends the budget in stages that suit the variables: a comprehensive-learning swarm, differential
// moves, covariance adaptation and descents for numbers, and a walk for integers and orders.
struct AutomaticSwarm {
  bool polish = true;  // false for a noisy cost, which leaves only the first two stages
};

// v = w v + c1 r1 (own best - x) + c2 r2 (neighbours' best - x)
struct TextbookSwarm {
  enum class Topology { kGlobal, kRing };
  enum class AtBounds { kClamp, kReflect, kRandom };

  double first_inertia = 0.9, last_inertia = 0.4;
  bool constriction = false;  // Clerc and Kennedy's factor, in place of inertia
  double c1 = 2.05, c2 = 2.05;
  double max_velocity = 0.2;  // as a share of each variable's range
  Topology topology = Topology::kGlobal;
  AtBounds at_bounds = AtBounds::kClamp;
};

// Tournaments, simulated binary crossover, mutation at every scale, and survival of the best.
struct Genetic {};

// For a noisy cost, whose least value is mostly luck. It gives the centre that the better points
// have gathered round.
struct EvolutionStrategy {};

constexpr size_t kMaxVariables = 10'000;
constexpr size_t kMinPopulation = 4;
constexpr size_t kMaxCoordinates = 10'000'000;  // population times variables

struct Options {
  std::variant<AutomaticSwarm, TextbookSwarm, Genetic, EvolutionStrategy> method;
  uint64_t evaluations = 10'000;
  std::optional<size_t> population;  // follows the budget by default
  uint64_t seed = 1;
  std::vector<double> start;  // a point to try first, if not empty

  std::optional<double> target;   // stop at a cost this low
  std::optional<uint64_t> stall;  // stop after this many evaluations with no gain
  const std::atomic<bool>* interrupt = nullptr;

  // The objective is never asked about a point that breaks one.
  std::vector<Constraint> constraints;

  // For a cost that is the mean of the squares of these, which is far easier to minimise when they
  // are known. Several threads may call it at once, and also just beside the constraints.
  std::function<std::vector<double>(std::span<const double> point)> residuals;

  size_t populationSize() const;
};

enum class Stop { kBudget, kTarget, kStall, kInterrupt };

struct Improvement {
  uint64_t evaluations = 0;
  double value = 0;
};

struct Result {
  std::vector<double> position;  // empty if no cost was finite
  Cost cost;
  uint64_t evaluations = 0;
  Stop stop = Stop::kBudget;
  std::vector<Improvement> history;  // each new best that meets the constraints
  double on_bound = 0;  // the share of the last population whose best point touches a bound

  // False if the search was still gaining near its end, or was too short to tell.
  bool settled = false;

  // The evaluations that it took to reach this value.
  std::optional<uint64_t> evaluationsTo(double value) const;

  // The best value after so many evaluations.
  std::optional<double> valueAfter(uint64_t count) const;
};

// The numbers in a point.
size_t coordinatesOf(const std::vector<Variable>& variables);

// Throws the InputError that minimize would.
void checkProblem(const std::vector<Variable>& variables, const Options& options);

Result minimize(const std::vector<Variable>& variables, const Objective& objective,
                const Options& options = {});

// Throws unless the result is a point with a finite cost that meets the constraints.
void requireSolution(const Result& result);

}  // namespace flockd::optimize
