#include <gmock/gmock.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <latch>
#include <numbers>

#include "common/error.h"
#include "common/random.h"
#include "engine/optimize/functions.h"
#include "engine/optimize/minimize.h"

namespace flockd::optimize {
namespace {

using Point = std::span<const double>;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

const std::vector<Variable> kSquare = {{"x", -5, 5}, {"y", -5, 5}};

double bowl(Point x) { return x[0] * x[0] + x[1] * x[1]; }

double medianOf15(const std::vector<Variable>& variables, const PointCost& cost, Options options) {
  std::vector<double> values;
  for (options.seed = 1; options.seed <= 15; ++options.seed) {
    values.push_back(minimize(variables, pointByPoint(cost), options).cost.value);
  }
  std::ranges::sort(values);
  return values[7];
}

void onThreads(int threads, const std::function<void()>& work) {
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(work);
}

TEST(TestFunctions, MatchTheirTextbookFormulas) {
  const double x = 0.3, y = -1.7, tau = 2 * std::numbers::pi;
  const double squares = x * x + y * y, cosines = std::cos(tau * x) + std::cos(tau * y);
  const auto value = [&](const char* name) { return testFunction(name).value({{x, y}}); };
  EXPECT_NEAR(value("sphere"), squares, 1e-10);
  EXPECT_NEAR(value("rastrigin"), 20 + squares - 10 * cosines, 1e-10);
  EXPECT_NEAR(
      value("ackley"),
      20 + std::numbers::e - 20 * std::exp(-0.2 * std::sqrt(squares / 2)) - std::exp(cosines / 2),
      1e-10);
  EXPECT_NEAR(value("rosenbrock"), 100 * std::pow(y - x * x, 2) + std::pow(1 - x, 2), 1e-10);
  EXPECT_NEAR(value("griewank"), 1 + squares / 4000 - std::cos(x) * std::cos(y / std::sqrt(2)),
              1e-10);
}

TEST(TestFunctions, RotationKeepsDistancesButMixesVariables) {
  const std::vector<double> x = {1, 2, 3, 4};
  const std::vector<Variable> box = testFunction("sphere").variables(4);
  EXPECT_NEAR(transformed(testFunction("sphere"), box, {.rotate = true})(x).value, 30, 1e-10);
  EXPECT_GT(transformed(testFunction("rastrigin"), box, {.rotate = true})(x).value, 31);
  EXPECT_GT(transformed(testFunction("sphere"), box, {.shift = true})(std::vector(4, 0.0)).value,
            1);
}

TEST(TextbookSwarm, SolvesTheSphereAtTheTextbookSetting) {
  const TextbookSwarm knobs{.first_inertia = 0.8, .last_inertia = 0.8, .c1 = 1.5, .c2 = 1.5};
  EXPECT_LT(medianOf15(kSquare, bowl, {.method = knobs, .evaluations = 2000, .population = 20}),
            1e-5);
}

TEST(AutomaticSwarm, MeetsItsGoalsInThirtyDimensionsWhereverTheOptimumLies) {
  const std::vector<std::pair<std::string, double>> goals = {
      {"sphere", 1e-8}, {"ackley", 1e-8}, {"griewank", 0.01}, {"rastrigin", 10}, {"rosenbrock", 5}};
  for (const auto& [name, goal] : goals) {
    for (const bool shift : {false, true}) {
      const TestFunction& function = testFunction(name);
      EXPECT_LE(medianOf15(function.variables(30),
                           transformed(function, function.variables(30), {.shift = shift}),
                           {.evaluations = 300'000, .target = goal}),
                goal)
          << name << (shift ? ", shifted" : "");
    }
  }
}

TEST(AutomaticSwarm, FollowsTheEdgeOfAConstraint) {
  const auto on_a_disc = [](Point x) { return Cost(x[0] + x[1], bowl(x) - 2); };
  EXPECT_NEAR(medianOf15(kSquare, on_a_disc, {.evaluations = 20'000}), -2, 1e-8);
}

TEST(AutomaticSwarm, ScalesVariablesByTheirBounds) {
  const auto cost = [](Point x) { return bowl({{x[0] * 1e9 - 3, x[1] * 1e-9 - 4}}); };
  EXPECT_LT(medianOf15({{"tiny", 0, 1e-8}, {"huge", 0, 1e10}}, cost, {.evaluations = 500}), 1e-12);
}

TEST(AutomaticSwarm, DoesNotSpendASmallBudgetOnOneGradient) {
  const TestFunction& sphere = testFunction("sphere");
  const Result result =
      minimize(sphere.variables(1000), pointByPoint(sphere.value), {.evaluations = 2000});
  EXPECT_LT(result.cost.value, result.valueAfter(40).value() / 2);
}

TEST(AutomaticSwarm, SeesThroughTheRipplesOfARotatedFunction) {
  const TestFunction& function = testFunction("rastrigin");
  const PointCost cost =
      transformed(function, function.variables(10), {.shift = true, .rotate = true});
  EXPECT_LT(medianOf15(function.variables(10), cost, {.evaluations = 100'000}), 2);
}

TEST(AutomaticSwarm, MixesRealsIntegersAndOrdersOnAnEquality) {
  Options options{.evaluations = 50'000};
  options.constraints.push_back({[](Point x) { return x[0] * x[1] - 12; }, Constraint::kEqual});
  const auto cost = [](Point x) {
    EXPECT_NEAR(x[0] * x[1], 12, Constraint::kTolerance);
    return x[0] + 0.5 * x[1] + x[2] - x[4];
  };
  const Result result =
      minimize({{"x", 0, 5}, Variable::integer("n", 1, 20), Variable::order("jobs", 3)},
               pointByPoint(cost), options);
  EXPECT_THAT(result.position, testing::ElementsAre(testing::DoubleNear(2.4, 1e-9), 5, 1, 2, 3));
  EXPECT_TRUE(result.settled);
}

TEST(Problem, FaultsAreNamed) {
  const auto refused = [](std::vector<Variable> variables, Options options, const char* words) {
    EXPECT_THAT([&] { checkProblem(variables, options); },
                ThrowsMessage<InputError>(HasSubstr(words)));
  };
  refused({{"x", 2, 1}}, {}, "'x' are reversed");
  refused({{"x", kNan, 1}}, {}, "must lie within");
  refused({{"x", 0, 1}, {"x", 0, 1}}, {}, "given twice");
  refused({}, {}, "variables");
  refused(kSquare, {.population = 1}, "population");
  refused(kSquare, {.evaluations = 0}, "budget");
  refused(kSquare, {.start = {1}}, "starting point");
  refused(kSquare, {.method = TextbookSwarm{.constriction = true, .c1 = 1}}, "above 4");
}

TEST(PointByPoint, EvaluatesOnSeveralThreadsAtOnce) {
  std::latch both(2);
  std::vector<Cost> costs(2);
  const auto meet = [&](Point /*x*/) {
    both.arrive_and_wait();
    return 1.0;
  };
  onThreads(2, [&] { pointByPoint(meet)(Points(2, 1), costs); });
  EXPECT_EQ(costs[0].value + costs[1].value, 2);
}

TEST(EvolutionStrategy, FindsTheFloorOfANoisyBowl) {
  Random random(1, 0, 0, 0);
  uint64_t tried = 0;
  const auto noisy = [&](const Points& points, std::span<Cost> costs) {
    for (size_t i = 0; i < costs.size(); ++i) costs[i] = bowl(points[i]) + random.normal();
    tried += costs.size();
  };
  std::array<double, 9> heights{};
  for (double& height : heights)
    height = bowl(
        minimize(kSquare, noisy, {.method = EvolutionStrategy{}, .evaluations = 2000}).position);
  std::ranges::sort(heights);
  EXPECT_LT(heights[4], 0.05);  // the median, within a twentieth of the noise
  EXPECT_EQ(tried, 9 * 2000U);
}

class EveryMethod : public testing::TestWithParam<Options> {
 protected:
  Result solve(const PointCost& cost, const std::vector<Variable>& variables = kSquare) const {
    return minimize(variables, pointByPoint(cost), options_);
  }

  Options options_ = GetParam();
};

INSTANTIATE_TEST_SUITE_P(
    , EveryMethod,
    testing::Values(Options{}, Options{AutomaticSwarm{.polish = false}}, Options{Genetic{}},
                    Options{TextbookSwarm{}},
                    Options{TextbookSwarm{.constriction = true,
                                          .topology = TextbookSwarm::Topology::kRing,
                                          .at_bounds = TextbookSwarm::AtBounds::kReflect}},
                    Options{TextbookSwarm{.max_velocity = 1,
                                          .at_bounds = TextbookSwarm::AtBounds::kRandom}}));

TEST_P(EveryMethod, SpendsExactlyItsBudgetWithinTheBounds) {
  const std::vector<Variable> box = {{"x", 0.1, 0.7}, {"y", -1e9, -3}, {"fixed", 2, 2}};
  for (const uint64_t budget : {1, 7, 123, 5001}) {
    std::atomic<uint64_t> tried = 0, outside = 0;
    options_.evaluations = budget;
    const auto downhill = [&](Point x) {
      ++tried;
      for (size_t d = 0; d < box.size(); ++d) outside += box[d].holds(x[d]) ? 0 : 1;
      return x[0] - x[1] * 1e-9;
    };
    EXPECT_EQ(solve(downhill, box).evaluations, budget);
    EXPECT_EQ(tried, budget);
    EXPECT_EQ(outside, 0U);
  }
}

TEST_P(EveryMethod, TriesOnlyWholeNumbersAndTrueOrders) {
  const std::vector<double> items = {1, 2, 3, 4};
  const auto cost = [&](Point x) {
    EXPECT_TRUE(x[0] == std::floor(x[0]) && x[0] >= -3 && x[0] <= 7) << x[0];
    EXPECT_TRUE(std::ranges::is_permutation(x.subspan(1), items));
    return -x[0] + x[1] + 2 * x[2] + 3 * x[3] + 4 * x[4];
  };
  EXPECT_THAT(solve(cost, {Variable::integer("n", -3, 7), Variable::order("o", 4)}).position,
              testing::ElementsAre(7, 4, 3, 2, 1));
}

TEST_P(EveryMethod, PassesOverCostsThatAreNotFinite) {
  const Result result = solve([](Point x) {
    return x[0] < 1 ? kNan : x[1] < -1 ? -kInfinity : x[1] > 3 ? kInfinity : bowl(x);
  });
  EXPECT_NEAR(result.cost.value, 1, 1e-3);
  EXPECT_THAT([&] { requireSolution(solve([](Point /*x*/) { return kNan; })); },
              ThrowsMessage<std::runtime_error>(HasSubstr("NaN or infinite at all 10000")));
}

TEST_P(EveryMethod, PrefersAnyPointThatMeetsTheConstraints) {
  const Result result = solve([](Point x) { return Cost(bowl(x), 4.9 - x[0]); });
  EXPECT_GE(result.position[0], 4.9);
  EXPECT_NEAR(result.cost.value, 4.9 * 4.9, 0.1);
  EXPECT_THAT([&] { requireSolution(solve([](Point x) { return Cost(0, 1 + bowl(x)); })); },
              ThrowsMessage<std::runtime_error>(HasSubstr("meets the constraints")));
}

TEST_P(EveryMethod, StopsAtATarget) {
  options_.target = 1e-3;
  const Result result = solve(bowl);
  EXPECT_EQ(result.stop, Stop::kTarget);
  const uint64_t needed = result.evaluationsTo(1e-3).value();
  EXPECT_LT(result.evaluations, needed + 40);
  EXPECT_LE(result.valueAfter(needed).value(), 1e-3);
  EXPECT_GT(result.valueAfter(needed - 1).value(), 1e-3);
}

TEST_P(EveryMethod, StopsOnAStall) {
  options_.stall = 200;
  const Result result = solve([](Point /*x*/) { return 1.0; });
  EXPECT_EQ(result.stop, Stop::kStall);
  EXPECT_NEAR(static_cast<double>(result.evaluations), 220, 20);
}

TEST_P(EveryMethod, KeepsTheBestSoFarWhenInterrupted) {
  std::atomic<bool> interrupt = false;
  std::atomic<int> tried = 0;
  options_.interrupt = &interrupt;
  const Result result = solve([&](Point x) {
    if (++tried == 100) interrupt = true;
    return bowl(x);
  });
  EXPECT_EQ(result.stop, Stop::kInterrupt);
  EXPECT_LE(result.evaluations, 140U);
  EXPECT_EQ(result.cost.value, bowl(result.position));
}

TEST_P(EveryMethod, GivesTheSameBitsOnAnyNumberOfThreads) {
  const TestFunction& function = testFunction("rastrigin");
  const PointCost cost =
      transformed(function, function.variables(60), {.shift = true, .rotate = true});
  options_.evaluations = 2000;
  Result alone, shared;
  onThreads(1, [&] { alone = solve(cost, function.variables(60)); });
  onThreads(5, [&] { shared = solve(cost, function.variables(60)); });
  EXPECT_EQ(alone.position, shared.position);
}

TEST(Result, TellsWhenTheSwarmEndsOnABound) {
  EXPECT_EQ(minimize(kSquare, pointByPoint([](Point x) { return x[0]; })).on_bound, 1);
  EXPECT_EQ(minimize(kSquare, pointByPoint(bowl)).on_bound, 0);
}

}  // namespace
}  // namespace flockd::optimize
