// A real-coded genetic algorithm. Parents win tournaments of two, a child is their simulated binary
// crossover (Deb and Agrawal, 1995), and the best of parents and children survive.

#include "engine/optimize/methods.h"

namespace flockd::optimize {
namespace {

// How far a child lies from its parents' middle, in units of half their distance. Its density is
// that of simulated binary crossover with a distribution index of 1.
double spread(double draw) { return std::sqrt(draw < 0.5 ? 2 * draw : 0.5 / (1 - draw)); }

void makeChild(const Search& search, const Population& parents, Random& random,
               std::span<float> draws, std::span<double> child) {
  const auto count = static_cast<uint32_t>(parents.size());
  const auto tournament = [&] {
    const uint32_t a = random.below(count);
    const uint32_t b = random.below(count);
    return parents.points[parents.costs[a] < parents.costs[b] ? a : b];
  };
  const auto mother = tournament();
  const auto father = tournament();
  fillCoarsely(random, draws);
  for (size_t d = 0; d < child.size(); ++d) {
    const double side = std::copysign(0.5, draws[2 * d] - 0.5);
    const double offset = side * spread(draws[2 * d + 1]) * (mother[d] - father[d]);
    child[d] = search.variables()[d].clamp((mother[d] + father[d]) / 2 + offset);
  }
  do {
    const uint32_t d = random.below(child.size());
    const Variable& variable = search.variables()[d];
    child[d] = variable.clamp(child[d] + mutationStep(random) * variable.width());
  } while (random.uniform() < 0.25);
}

// The best child replaces the worst parent, the second best the second worst, and so on.
void keepTheBest(Population& parents, const Population& children) {
  const std::vector<uint32_t> old = parents.ranking(), young = children.ranking();
  for (size_t k = 0; k < old.size(); ++k) {
    const uint32_t parent = old[old.size() - 1 - k];
    if (parents.costs[parent] < children.costs[young[k]]) return;
    parents.points.set(parent, children.points[young[k]]);
    parents.costs[parent] = children.costs[young[k]];
  }
}

}  // namespace

void breed(Search& search, Population& population) {
  Population children = population;
  std::vector<float> draws(2 * search.dimensions());
  while (search.before(1)) {
    Random random = search.newRandom();
    for (size_t i = 0; i < children.size(); ++i) {
      makeChild(search, population, random, draws, children.points[i]);
    }
    search.evaluate(children);
    keepTheBest(population, children);
  }
}

}  // namespace flockd::optimize
