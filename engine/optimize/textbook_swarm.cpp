// Kennedy and Eberhart's swarm, updated synchronously so that a round is one batch:
//   v = w v + c1 r1 (own best - x) + c2 r2 (neighbours' best - x),  x += v

#include "engine/optimize/methods.h"

namespace flockd::optimize {
namespace {

size_t bestOnRing(const Population& bests, size_t particle) {
  const size_t count = bests.size();
  return std::min({particle, (particle + 1) % count, (particle + count - 1) % count},
                  [&](size_t a, size_t b) { return bests.costs[a] < bests.costs[b]; });
}

double constrictionFactor(double phi) { return 2 / (phi - 2 + std::sqrt(phi * phi - 4 * phi)); }

void bringInside(const Variable& variable, TextbookSwarm::AtBounds rule, Random& random, double& x,
                 double& velocity) {
  switch (rule) {
    case TextbookSwarm::AtBounds::kClamp: velocity = 0; break;
    case TextbookSwarm::AtBounds::kReflect:
      x = 2 * variable.clamp(x) - x;
      velocity = -velocity;
      break;
    case TextbookSwarm::AtBounds::kRandom: x = random.uniform(variable.low, variable.high); break;
  }
  x = variable.clamp(x);
}

}  // namespace

void flyTextbookSwarm(Search& search, Population& bests, const TextbookSwarm& knobs) {
  const size_t dimensions = search.dimensions();
  const double factor = knobs.constriction ? constrictionFactor(knobs.c1 + knobs.c2) : 1;
  const double c1 = factor * knobs.c1, c2 = factor * knobs.c2;
  Population swarm = bests;
  Points velocities(swarm.size(), dimensions);
  std::vector<float> draws(2 * dimensions);

  while (search.before(1)) {
    const double falling =
        knobs.first_inertia + (knobs.last_inertia - knobs.first_inertia) * search.spent();
    const double inertia = knobs.constriction ? factor : falling;
    const size_t best = bests.best();
    Random random = search.newRandom();
    for (size_t i = 0; i < swarm.size(); ++i) {
      const bool ring = knobs.topology == TextbookSwarm::Topology::kRing;
      const auto own = bests.points[i], leader = bests.points[ring ? bestOnRing(bests, i) : best];
      const auto x = swarm.points[i], v = velocities[i];
      fillCoarsely(random, draws);
      for (size_t d = 0; d < dimensions; ++d) {
        const Variable& variable = search.variables()[d];
        const double pull =
            c1 * draws[2 * d] * (own[d] - x[d]) + c2 * draws[2 * d + 1] * (leader[d] - x[d]);
        v[d] = limited(inertia * v[d] + pull, knobs.max_velocity * variable.width());
        x[d] += v[d];
        if (!variable.holds(x[d])) bringInside(variable, knobs.at_bounds, random, x[d], v[d]);
      }
    }
    search.evaluate(swarm);
    for (size_t i = 0; i < swarm.size(); ++i) bests.adopt(i, swarm);
  }
}

}  // namespace flockd::optimize
