// Each generation is drawn from a bell, which then takes the centre and the shape of the better
// half of it: the rank-mu update of CMA-ES. No point outlives its generation, so luck wears off.
#include <deque>

#include "common/exact_math.h"
#include "engine/optimize/methods.h"

namespace flockd::optimize {
namespace {

constexpr double kLearningRate = 0.4;    // the newest generation's share of the bell's shape
constexpr size_t kKeptGenerations = 12;  // older ones have under 1% of it
constexpr double kAveragedShare = 0.25;  // the result is the mean of the centres in this last part

// A sum of steps with random factors has their covariance, so no matrix is needed.
class Bell {
 public:
  // As wide as this population.
  Bell(const Population& population, size_t dimensions) : centre_(dimensions) {
    const std::vector<double> weights(population.size(),
                                      1 / static_cast<double>(population.size()));
    centre_ = meanOf(population, population.ranking(), weights);
    addSteps(population, population.ranking(), weights, 1);
  }

  const Vector& centre() const { return centre_; }

  void follow(const Population& population) {
    const Vector weights = rankWeights(population.size());
    const std::vector<uint32_t> ranking = population.ranking();
    // From the old centre, so that the bell stays long on a slope.
    addSteps(population, ranking, weights, kLearningRate);
    centre_ = meanOf(population, ranking, weights);
    while (steps_.size() > kKeptGenerations * weights.size()) steps_.pop_front();
  }

  void draw(Random& random, const std::vector<Variable>& variables, std::span<double> point) const {
    std::ranges::copy(centre_, point.begin());
    for (const auto& [weight, step] : steps_) {
      const double factor = std::sqrt(weight) * random.normal();
      for (size_t d = 0; d < point.size(); ++d) point[d] += factor * step[d];
    }
    for (size_t d = 0; d < point.size(); ++d) point[d] = variables[d].clamp(point[d]);
  }

 private:
  Vector meanOf(const Population& population, const std::vector<uint32_t>& ranking,
                const std::vector<double>& weights) const {
    Vector mean(centre_.size());
    for (size_t rank = 0; rank < weights.size(); ++rank) {
      for (size_t d = 0; d < mean.size(); ++d)
        mean[d] += weights[rank] * population.points[ranking[rank]][d];
    }
    return mean;
  }

  void addSteps(const Population& population, const std::vector<uint32_t>& ranking,
                const std::vector<double>& weights, double share) {
    for (auto& step : steps_) step.first *= 1 - share;
    for (size_t rank = 0; rank < weights.size(); ++rank) {
      Vector& step = steps_.emplace_back(share * weights[rank], centre_).second;
      for (size_t d = 0; d < step.size(); ++d) step[d] -= population.points[ranking[rank]][d];
    }
  }

  Vector centre_;
  std::deque<std::pair<double, Vector>> steps_;  // each with its weight
};

}  // namespace

void evolve(Search& search, Population& population) {
  Bell bell(population, search.dimensions());
  Vector settled(search.dimensions());
  double averaged = 0;
  while (search.before(1)) {
    bell.follow(population);
    Random random = search.newRandom();
    for (size_t i = 0; i < population.size(); ++i)
      bell.draw(random, search.variables(), population.points[i]);

    const bool is_last = search.evaluationsLeft() <= population.size();
    if (is_last || !search.before(1 - kAveragedShare)) {
      ++averaged;
      for (size_t d = 0; d < settled.size(); ++d) {
        settled[d] =
            search.variables()[d].clamp(settled[d] + (bell.centre()[d] - settled[d]) / averaged);
      }
    }
    if (is_last) population.points.set(0, settled);
    search.evaluate(population);
    if (is_last && population.costs[0].feasible())
      search.prefer(population.points[0], population.costs[0]);
  }
}

}  // namespace flockd::optimize
