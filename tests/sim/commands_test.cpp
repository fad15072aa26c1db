#include <gmock/gmock.h>

#include "common/random.h"
#include "engine/scenario/scenario.h"
#include "tests/sim/worlds.h"

namespace flockd {
namespace {

using testing::HasSubstr;

TEST(Commands, ARefusedOneLeavesTheRunAsItWas) {
  flockd::Run run(shippedScenario("fleet")), untouched(shippedScenario("fleet"));
  const std::vector<std::pair<const char*, const char*>> refusals{
      {R"({"cmd": "set", "values": {"fov": 90, "min_speed": 9}})", "max_speed"},
      {R"({"cmd": "set", "values": {"species.escrot.fov": 90}})", "did you mean 'escort'"},
      {R"({"cmd": "set", "values": {"loop_waypoints": false, "goal": "port"}})", "no goal 'port'"},
      {R"({"cmd": "set", "values": {"world": [9, 9, 9]}})", "needs a 2-D world"},
      {R"({"cmd": "set", "values": {"map": {"rows": ["..", "."]}}})", "row 2"},
      {R"({"cmd": "set", "values": {"map.file": "floor.map"}})", "only in a scenario file"},
      {R"({"cmd": "add_obstacle", "obstacle": {"shape": "box", "min": [0, 0], "max": [1600, 1000]}})",
       "no free room"},
      {R"({"cmd": "add_obstacle", "obstacle": {"shape": "circle", "center": [5, 5]}})", "radius"},
      {R"({"cmd": "add_species", "species": {"name": "wreck", "start": {"shape": "circle", "center": [1130, 580], "radius": 5}}})",
       "no free room"},
      {R"({"cmd": "add_source", "source": {"shape": "circle", "center": [5, 5], "radius": 1, "species": "raft"}})",
       "no species 'raft'"},
      {R"({"cmd": "spawn", "position": [1130, 580]})", "no free room"},
      {R"({"cmd": "spawn", "position": [-1, 5]})", "outside the world"},
      {R"({"cmd": "remove", "ids": [1, 999]})", "999"},
      {R"({"cmd": "move_obstacle", "obstacle_id": 99, "position": [5, 5]})", "no obstacle"},
  };
  for (const auto& refusal : refusals) {
    EXPECT_THAT(refusalOf([&] { send(run, refusal.first); }), HasSubstr(refusal.second));
    run.step();
    untouched.step();
    ASSERT_EQ(run.stateHash(), untouched.stateHash()) << refusal.first;
    ASSERT_EQ(run.checkpoint().run, untouched.checkpoint().run) << refusal.first;
  }
}

TEST(Commands, ADefaultFollowsItsKeyUntilItIsSet) {
  flockd::Run run(Json::object());
  const auto separation = [&] { return run.world().settings().species[0].separation_radius; };
  send(run, R"({"cmd": "set", "values": {"perception_radius": 100}})");
  EXPECT_EQ(separation(), 40);
  send(run, R"({"cmd": "set", "values": {"separation_radius": 7, "perception_radius": 10}})");
  EXPECT_EQ(separation(), 7);
  send(run, R"({"cmd": "set", "values": {"separation_radius": null, "law": "linear"}})");
  EXPECT_EQ(separation(), 10);
}

TEST(Commands, IdsAreNeverReused) {
  flockd::Run run(R"({"count": 5})"_j);
  send(run, R"({"cmd": "set", "values": {"count": 2}})");
  EXPECT_EQ(send(run, R"({"cmd": "spawn", "count": 2})")["ids"], Json({5, 6}));
  send(run, R"({"cmd": "remove", "ids": [0, 5]})");
  run.step();
  EXPECT_THAT(run.world().agents().id, testing::ElementsAre(1, 6));
}

TEST(Commands, ATimelineIssuesThoseOfOneTickInTheOrderListed) {
  flockd::Run run(R"({"fov": 1, "timeline": [
      {"tick": 2, "cmd": "adjust", "key": "fov", "by": 2},
      {"every": 2, "cmd": "adjust", "key": "fov", "times": 10},
      {"tick": 2, "cmd": "adjust", "key": "fov", "by": 5}]})"_j);
  advance(run, 2);
  EXPECT_EQ(run.world().settings().species[0].fov, 35);
}

TEST(Commands, ATimelineAndFiguresThatAreSetOutliveAResetAndACheckpoint) {
  flockd::Run run(R"({"count": 1})"_j);
  send(run, R"({"cmd": "set", "values": {"figures": [{"name": "dot", "points": [[5, 6]]}],
      "timeline": [{"tick": 1, "cmd": "set", "values": {"formation": "dot"}}]}})");
  send(run, R"({"cmd": "reset"})");
  flockd::Run restored(run.checkpoint());
  restored.step();
  ASSERT_NE(restored.world().settings().species[0].slots, nullptr);
  EXPECT_EQ(restored.world().settings().species[0].slots->at(0), (Vec3{5, 6}));
  EXPECT_THAT(refusalOf([&] { send(restored, R"({"cmd": "set", "values": {"figures": null}})"); }),
              HasSubstr("no figure 'dot'"));
}

TEST(Commands, ACatchNamesASpeciesThatTheTimelineRemovesInTheSameTick) {
  flockd::Run run(R"({"count": 1, "world": [10, 10],
      "species": [{"name": "fly"}, {"name": "bat", "chases": ["fly"], "catch_radius": 20}],
      "timeline": [{"tick": 1, "cmd": "remove_species", "name": "fly"}]})"_j);
  run.step();
  const Json events = run.events();
  ASSERT_EQ(events.size(), 2);
  EXPECT_EQ(events[0]["species"], "fly");
  EXPECT_EQ(events[1]["event"], "command");
}

TEST(Commands, ResetKeepsOutsideChangesAndUndoesTheTimeline) {
  flockd::Run run(R"({"timeline": [{"tick": 2, "cmd": "set", "values": {"fov": 90}}]})"_j);
  advance(run, 3);
  send(
      run,
      R"({"cmd": "add_obstacle", "obstacle": {"shape": "circle", "center": [50, 50], "radius": 9}})");
  send(run, R"({"cmd": "reset"})");
  EXPECT_EQ(run.world().settings().species[0].fov, 360);
  EXPECT_EQ(run.world().scenery().obstacles.size(), 1);
}

TEST(Commands, ResetKeepsThePartOfAChangeThatNeedsNothingOfTheTimeline) {
  flockd::Run run(R"({"count": 3, "timeline": [
      {"tick": 1, "cmd": "add_species", "species": {"name": "owl"}},
      {"tick": 1, "cmd": "set", "values": {"max_speed": 10}}]})"_j);
  run.step();
  send(run, R"({"cmd": "set", "values": {"noise": 0.4, "species.owl.fov": 9}})");
  send(run, R"({"cmd": "set", "values": {"min_speed": 8, "fov": 200}})");
  send(run, R"({"cmd": "add_species", "species": {"name": "vole", "flees": ["owl", "boids"],
                "min_speed": 0}})");
  send(run, R"({"cmd": "reset"})");
  const std::vector<Species>& species = run.world().settings().species;
  ASSERT_EQ(species.size(), 2);
  EXPECT_EQ(species[0].noise, 0.4);
  EXPECT_EQ(species[0].fov, 200);
  EXPECT_EQ(species[0].min_speed, 1.5);
  EXPECT_EQ(species[1].flees, Names{"boids"});
}

TEST(Commands, MinusZeroIsZero) {
  const auto hash_with = [](double zero) {
    flockd::Run run(Json{{"count", 20},
                         {"home", {5, 5}},
                         {"home_radius", zero},
                         {"attractors", {{{"position", {9, 9}}, {"radius", zero}}}}});
    advance(run, 3);
    return run.stateHash();
  };
  EXPECT_EQ(hash_with(-0.0), hash_with(0.0));
}

TEST(Commands, NoThingGetsAnIdThatACheckpointCouldNotHold) {
  flockd::Run run(R"({"food": [{"id": 4611686018427387903, "position": [5, 5]}]})"_j);
  send(run, R"({"cmd": "add_food", "food": {}})");
  EXPECT_THAT(refusalOf([&] { send(run, R"({"cmd": "add_food", "food": {}})"); }),
              HasSubstr("no id is left"));
  EXPECT_EQ(flockd::Run(run.checkpoint()).world().scenery().food.size(), 2);
}

TEST(Commands, WhatResetStartsFromKeepsWithinTheLimits) {
  Json scenario{{"count", 1}};
  for (int i = 0; i < 1000; ++i)
    scenario["attractors"].push_back({{"position", {5, 5}}, {"lifetime", 1}});
  flockd::Run run(scenario);
  run.step();
  send(run, R"({"cmd": "add_attractor", "attractor": {"position": [9, 9]}})");
  EXPECT_EQ(flockd::Run(run.checkpoint()).world().scenery().attractors.size(), 1);
}

// A run that is restored files all its obstacles and food at once.
TEST(Commands, ThingsAddedOneByOneGiveTheBitsOfThoseAddedAtOnce) {
  for (const char* keys : {R"({"count": 150})", R"({"count": 150, "safety": {"min_distance": 1}})",
                           R"({"count": 150, "waypoints": [[9, 9]], "path_cell_size": 50})"}) {
    flockd::Run run(parseJson(keys));
    Random random(1, 0, 0, 0);
    for (int round = 0; round < 6; ++round) {
      for (int i = 0; i < 40; ++i) {
        const Json point{random.uniform(0, 1000), random.uniform(0, 700)};
        const Json pillar{{"shape", "circle"}, {"center", point}, {"radius", 15}};
        refusalOf([&] { run.apply({{"cmd", "add_obstacle"}, {"obstacle", pillar}}); });
        send(run, R"({"cmd": "add_food", "food": {}})");
      }
      flockd::Run restored(run.checkpoint());
      advance(run, 10);
      advance(restored, 10);
      ASSERT_EQ(run.stateHash(), restored.stateHash()) << keys;
    }
    EXPECT_GT(run.world().scenery().obstacles.size(), 150);
  }
}

TEST(Commands, WhatGetGivesStartsTheSameRun) {
  for (const char* name : {"fleet", "maze", "predator", "crossing"}) {
    flockd::Run run(shippedScenario(name));
    const Json reply = send(run, R"({"cmd": "get"})");
    flockd::Run resolved(reply["scenario"]), given(reply["given"]);
    for (flockd::Run* each : {&run, &resolved, &given}) advance(*each, 20);
    EXPECT_EQ(resolved.stateHash(), run.stateHash()) << name;
    EXPECT_EQ(given.stateHash(), run.stateHash()) << name;
  }
}

TEST(Commands, EachKindOfThingCanBeAddedMovedAndRemoved) {
  flockd::Run run(Json::object());
  for (const std::string kind : {"obstacle", "goal", "source", "attractor", "food"}) {
    const bool is_point = kind == "attractor" || kind == "food";
    const Json thing =
        is_point ? R"({"name": "it", "position": [9, 9]})"_j
                 : R"({"name": "it", "shape": "circle", "center": [9, 9], "radius": 5})"_j;
    const auto list = [&] {
      return send(run, R"({"cmd": "get"})")["scenario"][kind + (kind == "food" ? "" : "s")];
    };
    const Json id = run.apply({{"cmd", "add_" + kind}, {kind, thing}})[kind + "_id"];
    run.apply({{"cmd", "move_" + kind}, {kind + "_id", id}, {"position", {70, 80}}});
    EXPECT_EQ(list()[0][is_point ? "position" : "center"], Json({70, 80})) << kind;
    run.apply({{"cmd", "remove_" + kind}, {"name", "it"}});
    EXPECT_EQ(list(), Json::array()) << kind;
  }
}

TEST(Commands, ASpeciesComesAndGoesWithItsAgents) {
  flockd::Run run(shippedScenario("predator"));
  send(run, R"({"cmd": "add_species", "species": {"name": "eel", "count": 7}})");
  send(run, R"({"cmd": "remove_species", "name": "fish"})");
  advance(run, 20);
  EXPECT_EQ(run.world().count(), 10);
  EXPECT_EQ(metric(run, "count", "eel"), 7);
}

TEST(Commands, TheInspectorsForcesAddUpToTheNextStep) {
  auto run = runWith(R"({"min_speed": 0, "direction": [0, 1]})"_j,
                     {{{100, 100}, {1, 0}}, {{110, 105}, {0, 1}}});
  const Json agent = send(run, R"({"cmd": "inspect", "agent_id": 0})");
  EXPECT_EQ(agent["neighbors"], Json({1}));
  EXPECT_EQ(agent["forces"].size(), 4);
  Vec3 velocity{1, 0};
  for (const Json& force : agent["forces"]) velocity += Vec3{force[0], force[1]};
  run.step();
  EXPECT_LT(length(bodiesOf(run)[0].velocity - velocity), 1e-6);
}

}  // namespace
}  // namespace flockd
