// The comprehensive-learning swarm of Liang, Qin, Suganthan and Baskar (2006). Each coordinate of a
// particle follows the best point of a teacher of its own, so good coordinates spread one by one
// and no single leader empties the swarm into its basin:
//   v = w v + c r (teacher's best - x),  x += v

#include "engine/optimize/methods.h"

namespace flockd::optimize {
namespace {

constexpr double kPull = 1.49445;
constexpr double kSpeedLimit = 0.2;  // of the range
constexpr int kPatience = 7;         // rounds with no gain before a particle picks new teachers

void pickTeachers(const Population& bests, uint32_t particle, Random& random,
                  std::span<uint32_t> teachers) {
  const auto count = static_cast<uint32_t>(bests.size());
  const auto other = [&] { return (particle + 1 + random.below(count - 1)) % count; };
  const auto tournament = [&] {
    const uint32_t a = other();
    const uint32_t b = other();
    return bests.costs[a] < bests.costs[b] ? a : b;
  };
  // Most particles borrow few coordinates, and a few borrow half.
  const double rank = particle / (count - 1.0);
  const double borrowing = 0.05 + 0.45 * (rank * rank) * (rank * rank);
  for (uint32_t& teacher : teachers)
    teacher = random.uniform() < borrowing ? tournament() : particle;
  const uint32_t at_least = random.below(teachers.size());
  teachers[at_least] = tournament();
}

}  // namespace

void learnComprehensively(Search& search, Population& bests, double until) {
  const size_t dimensions = search.dimensions();
  Population swarm = bests;
  Points velocities(swarm.size(), dimensions);
  std::vector<std::vector<uint32_t>> teachers(swarm.size(), std::vector<uint32_t>(dimensions));
  std::vector<int> patience(swarm.size());
  std::vector<float> draws(dimensions);

  while (search.before(until)) {
    const double inertia = 0.9 - 0.7 * search.spent() / until;
    Random random = search.newRandom();
    for (uint32_t i = 0; i < swarm.size(); ++i) {
      if (patience[i] == 0) {
        pickTeachers(bests, i, random, teachers[i]);
        patience[i] = kPatience;
      }
      const auto x = swarm.points[i], v = velocities[i];
      fillCoarsely(random, draws);
      for (size_t d = 0; d < dimensions; ++d) {
        const Variable& variable = search.variables()[d];
        const double pull = kPull * draws[d] * (bests.points[teachers[i][d]][d] - x[d]);
        v[d] = limited(inertia * v[d] + pull, kSpeedLimit * variable.width());
        x[d] = variable.clamp(x[d] + v[d]);
      }
    }
    search.evaluate(swarm);
    for (size_t i = 0; i < swarm.size(); ++i) patience[i] -= bests.adopt(i, swarm) ? 0 : 1;
  }
}

}  // namespace flockd::optimize
