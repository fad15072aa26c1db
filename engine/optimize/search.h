#pragma once

#include "common/random.h"
#include "engine/optimize/minimize.h"
#include "engine/optimize/repair.h"

namespace flockd::optimize {

struct Population {
  Points points;
  std::vector<Cost> costs;

  Population(size_t count, size_t dimensions) : points(count, dimensions), costs(count) {}

  size_t size() const { return costs.size(); }
  size_t best() const { return std::ranges::min_element(costs, std::less()) - costs.begin(); }

  // Indices, best first.
  std::vector<uint32_t> ranking() const;

  // Takes the other's point of the same index unless that is worse, so that a member can cross a
  // plateau. Returns whether it was better.
  bool adopt(size_t index, const Population& other);
};

// The state that all methods share: it counts the budget, keeps the best point, and decides when to
// stop.
class Search {
 public:
  Search(const std::vector<Variable>& variables, const Objective& objective,
         const Options& options);

  Search(const Search&) = delete;

  // One for each coordinate.
  const std::vector<Variable>& variables() const { return encoding_.ranges(); }
  size_t dimensions() const { return variables().size(); }
  const Encoding& encoding() const { return encoding_; }
  const Options& options() const { return options_; }
  const Result& best() const { return result_; }

  // The first population, evaluated.
  Population scatter();

  // Moves the points to where the constraints hold, if it can. Points beyond the budget get the
  // worst cost.
  void evaluate(Population& trials);

  // The same, and quicker, for points whose integers are whole and whose orders are orders.
  void evaluateDecoded(Population& trials);

  void decode(std::span<double> point) { encoding_.decode(point); }

  // Counts evaluations that a method makes by itself. False if the budget has no room for them.
  bool spend(uint64_t evaluations);

  // Makes this point the result, though another may have had a lower cost.
  void prefer(std::span<const double> point, const Cost& cost);

  uint64_t evaluationsLeft() const { return options_.evaluations - result_.evaluations; }

  // The share of the budget that is gone.
  double spent() const { return shareOf(result_.evaluations); }

  // Whether a stage that ends at this share of the budget should go on.
  bool before(double share) const { return !stop_ && spent() < share; }

  // The share of the budget that so many evaluations are.
  double shareOf(uint64_t evaluations) const;

  // Gives a new, independent random stream.
  Random newRandom() { return {options_.seed, 0, streams_++, 0}; }

  Result finish(const Population& last);

 private:
  void askWhereFeasible(Points& points, std::span<Cost> costs);
  bool isFarFromMilestone(std::span<const double> point, const Cost& cost) const;
  void record(std::span<const double> point, const Cost& cost);
  std::optional<Stop> reasonToStop() const;
  bool interrupted() const { return options_.interrupt != nullptr && *options_.interrupt; }

  Encoding encoding_;
  const Objective& objective_;
  const Options& options_;
  Repair repair_;
  Result result_;
  Result milestone_;  // the last best that differed from the one before in its first six digits
  uint64_t last_gain_ = 0;
  uint64_t streams_ = 0;
  std::optional<Stop> stop_;
};

inline double limited(double velocity, double limit) {
  return std::min(std::max(velocity, -limit), limit);
}

// A step as a share of a range. Every halving of it is as likely as another, so it both jumps
// between basins and refines within one, with no schedule.
inline double mutationStep(Random& random) {
  constexpr uint32_t kHalvings = 20;
  const int halvings = static_cast<int>(random.below(kHalvings));
  return std::ldexp(random.uniform(-0.5, 0.5), -halvings);
}

// Uniform in [0, 1), in steps of 1/65536. Drawing is the largest part of moving a particle, and
// this takes half the bits that Random::uniform does.
void fillCoarsely(Random& random, std::span<float> shares);

// For the better half of a generation, the best first, as in CMA-ES. They add up to 1.
Vector rankWeights(size_t generation);

}  // namespace flockd::optimize
