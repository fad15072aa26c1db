// Differential moves after Zhang and Sanderson's JADE (2009). The differences between members
// line up with a narrow valley or the edge of a constraint, which steps along the axes do not:
//   trial = x + F (one of the best - x) + F (a - b),  in a share CR of the coordinates
// F and CR drift towards the values that have lately succeeded.

#include "engine/optimize/methods.h"

namespace flockd::optimize {
namespace {

struct DifferentialParams {
  double scale = 0.6;     // F
  double crossing = 0.8;  // CR

  DifferentialParams varied(Random& random) const {
    const double new_scale = scale + random.uniform(-0.3, 0.3);
    const double new_crossing = crossing + random.uniform(-0.2, 0.2);
    return {std::clamp(new_scale, 0.3, 1.0), std::clamp(new_crossing, 0.0, 1.0)};
  }

  // Short steps succeed more often but gain less, so long ones count for more.
  void learnFrom(const DifferentialParams& success) {
    constexpr double kRate = 0.02;
    scale += kRate * (success.scale / scale) * (success.scale - scale);
    crossing += kRate * (success.crossing - crossing);
  }
};

}  // namespace

void moveByDifferences(Search& search, Population& bests, double until) {
  const auto count = static_cast<uint32_t>(bests.size());
  Population trials = bests;
  Points former = bests.points;  // where each member was before: differences that keep some spread
  DifferentialParams usual;
  std::vector<DifferentialParams> member_params(count);
  std::vector<float> draws(search.dimensions());

  while (search.before(until)) {
    Random random = search.newRandom();
    const std::vector<uint32_t> ranking = bests.ranking();
    for (uint32_t i = 0; i < count; ++i) {
      const DifferentialParams params = member_params[i] = usual.varied(random);
      const auto x = bests.points[i], trial = trials.points[i];
      const auto leader = bests.points[ranking[random.below(std::max(2U, count / 5))]];
      const auto a = bests.points[random.below(count)];
      const auto b = former[random.below(count)];
      fillCoarsely(random, draws);
      draws[random.below(draws.size())] = -1;  // one coordinate always moves
      for (size_t d = 0; d < draws.size(); ++d) {
        const double scale = params.scale * static_cast<int>(draws[d] < params.crossing);
        const double moved = x[d] + scale * ((leader[d] - x[d]) + (a[d] - b[d]));
        // Stopping halfway to a bound keeps the population from flattening against it.
        const Variable& variable = search.variables()[d];
        trial[d] = variable.holds(moved) ? moved : (x[d] + variable.clamp(moved)) / 2;
      }
    }
    search.evaluate(trials);
    for (uint32_t i = 0; i < count; ++i) {
      if (!(bests.costs[i] < trials.costs[i])) former.set(i, bests.points[i]);
      if (bests.adopt(i, trials)) usual.learnFrom(member_params[i]);
    }
  }
}

}  // namespace flockd::optimize
