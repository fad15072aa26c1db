#include "engine/optimize/search.h"

#include <numeric>

#include "common/exact_math.h"

namespace flockd::optimize {

std::vector<uint32_t> Population::ranking() const {
  std::vector<uint32_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](uint32_t a, uint32_t b) { return costs[a] < costs[b]; });
  return order;
}

bool Population::adopt(size_t index, const Population& other) {
  if (costs[index] < other.costs[index]) return false;
  const bool better = other.costs[index] < costs[index];
  points.set(index, other.points[index]);
  costs[index] = other.costs[index];
  return better;
}

Search::Search(const std::vector<Variable>& variables, const Objective& objective,
               const Options& options)
    : encoding_(variables),
      objective_(objective),
      options_(options),
      repair_(options.constraints, encoding_) {}

// A Latin hypercube: each variable's range is cut into one slice for each member.
Population Search::scatter() {
  Population population(options_.populationSize(), dimensions());
  const auto count = static_cast<uint32_t>(population.size());
  Random random = newRandom();
  for (size_t d = 0; d < dimensions(); ++d) {
    const Variable& variable = variables()[d];
    for (uint32_t i = 0; i < count; ++i) {
      const double share = (i + random.uniform()) / count;
      population.points[i][d] = variable.clamp(variable.low + share * variable.width());
      std::swap(population.points[i][d], population.points[random.below(i + 1)][d]);
    }
    if (!options_.start.empty()) population.points[0][d] = variable.clamp(options_.start[d]);
  }
  evaluate(population);
  return population;
}

// The trials keep their fractions, which tell how near they are to the next integer or order.
void Search::evaluate(Population& trials) {
  if (encoding_.isPlain()) return evaluateDecoded(trials);
  Population decoded = trials;
  for (size_t i = 0; i < decoded.size(); ++i) decode(decoded.points[i]);
  evaluateDecoded(decoded);
  trials.costs = decoded.costs;
  for (size_t i = 0; i < decoded.size(); ++i) {
    for (const size_t d : encoding_.smooth()) trials.points[i][d] = decoded.points[i][d];
  }
}

void Search::evaluateDecoded(Population& trials) {
  std::ranges::fill(trials.costs, Cost());
  if (stop_) return;
  const size_t count = std::min<uint64_t>(trials.size(), evaluationsLeft());
  const auto costs = std::span(trials.costs).first(count);
  options_.constraints.empty() ? objective_(trials.points, costs)
                               : askWhereFeasible(trials.points, costs);
  const bool cut_short = interrupted();
  for (size_t i = 0; i < count; ++i) {
    if (!cut_short || trials.costs[i].finite()) record(trials.points[i], trials.costs[i]);
  }
  stop_ = reasonToStop();
}

void Search::askWhereFeasible(Points& points, std::span<Cost> costs) {
  Population feasible(costs.size(), dimensions());
  std::vector<size_t> rows;
  for (size_t i = 0; i < costs.size() && !interrupted(); ++i) {
    const double violation = repair_.apply(points[i]);
    if (violation == 0) {
      feasible.points.set(rows.size(), points[i]);
      rows.push_back(i);
    } else {
      costs[i] = {0, violation};
    }
  }
  if (!rows.empty()) objective_(feasible.points, std::span(feasible.costs).first(rows.size()));
  for (size_t k = 0; k < rows.size(); ++k) costs[rows[k]] = feasible.costs[k];
}

bool Search::spend(uint64_t evaluations) {
  if (stop_ || evaluations >= evaluationsLeft()) return false;
  result_.evaluations += evaluations;
  return true;
}

void Search::prefer(std::span<const double> point, const Cost& cost) {
  result_.position.assign(point.begin(), point.end());
  result_.cost = cost;
}

// A cost that nears 0 gains in its first digits for ever, so the point must have moved too.
bool Search::isFarFromMilestone(std::span<const double> point, const Cost& cost) const {
  constexpr double kDigits = 1e-6;
  if (!milestone_.cost.feasible()) return true;
  if (milestone_.cost.value - cost.value <= kDigits * std::abs(cost.value)) return false;
  for (size_t d = 0; d < point.size(); ++d) {
    const double moved = std::abs(point[d] - milestone_.position[d]);
    if (moved > kDigits * sizeOf(variables()[d], point[d])) return true;
  }
  return false;
}

void Search::record(std::span<const double> point, const Cost& cost) {
  ++result_.evaluations;
  if (!(cost < result_.cost)) return;
  prefer(point, cost);
  last_gain_ = result_.evaluations;
  if (isFarFromMilestone(point, cost)) milestone_ = {result_.position, cost, result_.evaluations};
  if (cost.feasible()) result_.history.push_back({result_.evaluations, cost.value});
}

std::optional<Stop> Search::reasonToStop() const {
  if (interrupted()) return Stop::kInterrupt;
  if (options_.target && !(Cost(*options_.target) < result_.cost)) return Stop::kTarget;
  if (result_.evaluations == options_.evaluations) return Stop::kBudget;
  if (options_.stall && result_.evaluations - last_gain_ >= *options_.stall) return Stop::kStall;
  return std::nullopt;
}

double Search::shareOf(uint64_t evaluations) const {
  return static_cast<double>(evaluations) / static_cast<double>(options_.evaluations);
}

Result Search::finish(const Population& last) {
  const auto touches = [&](std::span<const double> point) {
    for (size_t d = 0; d < dimensions(); ++d) {
      const Variable& variable = variables()[d];
      const double gap = std::min(point[d] - variable.low, variable.high - point[d]);
      if (variable.kind == Variable::Kind::kReal && gap < 1e-9 * variable.width()) return true;
    }
    return false;
  };
  double touching = 0;
  for (size_t i = 0; i < last.size(); ++i) touching += touches(last.points[i]) ? 1 : 0;
  result_.on_bound = touching / static_cast<double>(last.size());
  result_.stop = stop_.value();
  if (!result_.position.empty()) decode(result_.position);
  const uint64_t quiet = result_.evaluations - milestone_.evaluations;
  const bool is_quiet = quiet >= std::max<uint64_t>(result_.evaluations / 10, 20 * dimensions());
  result_.settled =
      result_.cost.feasible() && (stop_ == Stop::kBudget ? is_quiet : stop_ != Stop::kInterrupt);
  return std::move(result_);
}

void fillCoarsely(Random& random, std::span<float> shares) {
  for (size_t i = 0; i < shares.size(); i += 2) {
    const uint32_t bits = random.bits();
    shares[i] = static_cast<float>(bits >> 16) * 0x1p-16F;
    shares[std::min(i + 1, shares.size() - 1)] = static_cast<float>(bits & 0xFFFF) * 0x1p-16F;
  }
}

Vector rankWeights(size_t generation) {
  Vector weights(generation / 2);
  const double top = exact::log(static_cast<double>(weights.size()) + 0.5);
  for (size_t rank = 0; rank < weights.size(); ++rank)
    weights[rank] = top - exact::log(static_cast<double>(rank + 1));
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

}  // namespace flockd::optimize
