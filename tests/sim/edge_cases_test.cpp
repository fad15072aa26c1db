#include <gmock/gmock.h>

#include "tests/sim/worlds.h"

namespace flockd {
namespace {

TEST(Torus, OffsetIsTheShortestWay) {
  const Space space({100, 100}, true);
  EXPECT_LT(length(space.offset(space.place({51, 51}), space.place({49, 49})) - Vec3{-2, -2}),
            1e-6);
}

TEST(Torus, AMoveOverTheCornerWraps) {
  auto run = runWith(R"({"world": [12, 10], "max_speed": 4})"_j, {{{11, 9}, {3, 1}}});
  run.step();
  EXPECT_LT(length(run.world().space().imageNear(bodiesOf(run)[0].position, {2, 0}) - Vec3{2, 0}),
            1e-6);
}

TEST(Torus, ARadiusAsWideAsTheWorldCountsEachOnce) {
  auto run = runWith(R"({"world": [100, 100], "perception_radius": 100})"_j,
                     {{{10, 10}}, {{50, 60}}, {{90, 20}}});
  EXPECT_EQ(metric(run, "mean_neighbors"), 2);
}

TEST(Torus, TheRadiusNeedNotDivideTheWidth) {
  auto run = runWith(R"({"world": [105, 105], "perception_radius": 10})"_j, {{{99, 5}}, {{2, 5}}});
  EXPECT_EQ(metric(run, "mean_neighbors"), 1);
}

TEST(Torus, AWorldOneWideFlocks) {
  flockd::Run run(
      R"({"world": [1, 1], "perception_radius": 0.05, "max_speed": 0.003, "max_force": 5e-5})"_j);
  advance(run, 1000);
  EXPECT_GT(metric(run, "polarization"), 0.5);
}

TEST(Torus, ShiftingAFlockOntoTheSeamChangesNothing) {
  const Json scenario =
      R"({"world": [1024, 1024], "count": 80, "start": {"shape": "circle", "center": [512, 512], "radius": 90}})"_j;
  flockd::Run middle(scenario);
  std::vector<Body> shifted = bodiesOf(middle);
  for (Body& body : shifted) body.position += Vec3{512, 512};
  auto seam = runWith(scenario, shifted);
  EXPECT_EQ(metric(seam, "mean_neighbors"), metric(middle, "mean_neighbors"));
  advance(middle, 10);
  advance(seam, 10);
  for (size_t i = 0; i < shifted.size(); ++i)
    EXPECT_LT(length(bodiesOf(seam)[i].velocity - bodiesOf(middle)[i].velocity), 1e-3);
}

TEST(Walls, NobodySeesThroughThem) {
  auto run =
      runWith(R"({"world": [200, 200], "boundary_mode": "bounce"})"_j, {{{0, 5}}, {{200, 5}}});
  EXPECT_EQ(metric(run, "mean_neighbors"), 0);
}

TEST(OnePoint, TwoAgentsSeeEachOtherAndPart) {
  for (const char* law : {"reynolds", "linear", "couzin", "pedestrian"}) {
    for (const Vec3 velocity : {Vec3{}, Vec3{1, 0}}) {
      auto run = runWith({{"law", law}, {"fov", 30}}, {{{5, 5}, velocity}, {{5, 5}, velocity}});
      EXPECT_EQ(metric(run, "mean_neighbors"), 1) << law;
      advance(run, 5);
      EXPECT_GT(metric(run, "min_distance"), 0.01) << law;
    }
  }
}

TEST(FewAgents, OneFliesStraightAndNoneIsFine) {
  auto one = runWith(Json::object(), {{{5, 5}, {2, 1}}});
  advance(one, 10);
  EXPECT_LT(length(bodiesOf(one)[0].position - Vec3{25, 15}), 1e-4);
  EXPECT_EQ(metric(one, "mean_neighbors"), 0);
  flockd::Run none(R"({"count": 0})"_j);
  advance(none, 3);
  EXPECT_TRUE(send(none, R"({"cmd": "metrics"})")["metrics"]["mean_speed"].is_null());
}

TEST(TurnRate, AnExactReversalTurnsLeft) {
  auto run = runWith(R"({"law": "couzin", "max_turn_rate": 90})"_j,
                     {{{100, 100}, {3, 0}}, {{105, 100}, {3, 0}}});
  run.step();
  EXPECT_LT(length(bodiesOf(run)[0].velocity - Vec3{0, 3}), 1e-5);
}

TEST(Start, AgentsArePlacedInItsShape) {
  const flockd::Run run(
      R"({"world": [90, 90, 90], "start_speed": 2, "start": {"shape": "sphere", "center": [40, 40, 40], "radius": 9}})"_j);
  for (const Body& body : bodiesOf(run)) {
    EXPECT_LE(length(body.position - Vec3{40, 40, 40}), 9.0001);
    EXPECT_NEAR(length(body.velocity), 2, 1e-5);
  }
}

}  // namespace
}  // namespace flockd
