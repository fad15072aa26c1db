#include <gmock/gmock.h>

#include <set>

#include "engine/scenario/scenario.h"
#include "engine/sim/execution/execution.h"
#include "tests/sim/random_formulas.h"
#include "tests/sim/random_scenes.h"
#include "tests/sim/worlds.h"

namespace flockd {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<float> stateOf(const flockd::Run& run, const std::string& name) {
  const Column<float> column = *run.world().agents().find("state." + name);
  return {column.begin(), column.end()};
}

const std::vector<Body> kThreeInARow{
    {{100, 100}, {1, 0}}, {{110, 100}, {0, 2}}, {{90, 100}, {0, -3}}, {{500, 500}, {2, 0}}};

TEST(Rules, InspectShowsEachSumAndTheLowerIdIsNearestInATie) {
  flockd::Run run = runWith(R"json({"world": [1024, 1024], "force": "vec(0, 0.25)", "formula": {
      "sums": {"gaps": "d"}, "means": {"course": "vj"}, "nearest": {"next": "vj"},
      "acceleration": "course"}})json"_j,
                            kThreeInARow);
  const Json first = send(run, R"({"cmd": "inspect", "agent_id": 0})");
  EXPECT_EQ(first["sums"], R"({"gaps": 20, "course": [0, -0.5], "next": [0, 2]})"_j);
  EXPECT_EQ(first["forces"], R"({"neighbors": [0, -0.5], "force": [0, 0.25]})"_j);
  EXPECT_EQ(send(run, R"({"cmd": "inspect", "agent_id": 3})")["sums"],
            R"({"gaps": 0, "course": [0, 0], "next": [0, 0]})"_j);
}

TEST(Rules, AForceActsUnderEveryLawInTheUsersCoordinates) {
  for (const LawFacts& law : lawFacts()) {
    Json scene =
        R"json({"origin": [-500, 0], "dt": 0.05, "force": "vec(0, p.x < -300 ? 1 : 0)"})json"_j;
    scene["law"] = law.name;
    const std::vector<Body> bodies{{{100, 100}, {1, 0}}, {{400, 100}, {1, 0}}};
    flockd::Run run = runWith(scene, bodies);
    scene.erase("force");
    flockd::Run calm = runWith(scene, bodies);
    run.step();
    calm.step();
    EXPECT_GT(bodiesOf(run)[0].velocity.y, bodiesOf(calm)[0].velocity.y + 0.02) << law.name;
    EXPECT_EQ(bodiesOf(run)[1].velocity, bodiesOf(calm)[1].velocity) << law.name;
  }
}

const Json kContagion = R"json({"world": [1024, 1024], "perception_radius": 15, "max_speed": 0,
    "formula": {"sums": {"contacts": "ill_j"}, "acceleration": "0",
                "state": {"ill": {"start": "id == 1", "update": "ill || contacts > 0"}}}})json"_j;

TEST(Rules, NeighboursReadTheStateOfTheTickBefore) {
  flockd::Run run = runWith(kContagion, kThreeInARow);
  EXPECT_THAT(stateOf(run, "ill"), ElementsAre(0, 1, 0, 0));
  run.step();
  EXPECT_THAT(stateOf(run, "ill"), ElementsAre(1, 1, 0, 0));
  run.step();
  EXPECT_THAT(stateOf(run, "ill"), ElementsAre(1, 1, 1, 0));
}

TEST(Rules, StateTravelsInLateReportsAlsoAcrossACheckpoint) {
  Json scene = kContagion;
  scene["sensing"]["delay_ticks"] = 3;
  flockd::Run first = runWith(scene, kThreeInARow);
  advance(first, 3);
  flockd::Run run(first.checkpoint());
  send(run, R"json({"cmd": "set", "values": {"formula.state": {"age": {"update": "age + 1"},
      "ill": {"update": "ill || contacts > 0"}}}})json");
  run.step();
  EXPECT_THAT(stateOf(run, "ill"), ElementsAre(1, 1, 0, 0));
  run.step();
  EXPECT_THAT(stateOf(run, "ill"), ElementsAre(1, 1, 1, 0));
  EXPECT_THAT(stateOf(run, "age"), Each(2));
}

TEST(Rules, EachSpeciesHasItsOwnFormulaAndAllTheStates) {
  flockd::Run run =
      runWith(R"json({"min_speed": 0, "formula": {"acceleration": "vec(1, 0)"}, "species": [
      {"name": "pushed"}, {"name": "plain", "law": "reynolds", "formula": {"state": {"mark": {"start": 7}}}},
      {"name": "told", "flocks_with": ["plain"], "keeps_clear_of": [],
       "formula": {"sums": {"seen": "mark_j"}, "velocity": "vec(0, seen / 7)"}}]})json"_j,
              {{{900, 100}, {}, 0}, {{100, 100}, {}, 1}, {{130, 100}, {2, 0}, 2}});
  advance(run, 2);
  EXPECT_EQ(bodiesOf(run)[0].velocity, (Vec3{2, 0}));
  EXPECT_EQ(bodiesOf(run)[2].velocity, (Vec3{0, 1}));
  EXPECT_THAT(stateOf(run, "mark"), ElementsAre(0, 7, 0));
}

TEST(Rules, RandomNumbersHaveTheirDistributionsAndAreIndependent) {
  flockd::Run run(
      R"json({"count": 20000, "law": "formula", "formula": {"let": {"coin": "random()"}, "state": {
      "flat": {"update": "coin"}, "same": {"update": "coin - coin"}, "bell": {"update": "normal()"},
      "pair": {"update": "random() * random()"}, "lag": {"update": "flat * coin"}}}})json"_j);
  advance(run, 2);
  const auto mean = [&](const char* name, int power) {
    double sum = 0;
    for (const float value : stateOf(run, name)) sum += std::pow(value, power);
    return sum / 20000;
  };
  EXPECT_NEAR(mean("flat", 1), 0.5, 0.01);
  EXPECT_NEAR(mean("flat", 2), 1 / 3.0, 0.01);
  EXPECT_EQ(mean("same", 2), 0);
  EXPECT_NEAR(mean("pair", 1), 0.25, 0.01);
  EXPECT_NEAR(mean("lag", 1), 0.25, 0.01);
  EXPECT_NEAR(mean("bell", 1), 0, 0.03);
  EXPECT_NEAR(mean("bell", 2), 1, 0.04);
}

TEST(Rules, RandomOnesHaveTheSameBitsOnAnyThreadsAndInstructionSet) {
  for (uint32_t seed = 1; seed <= 25; ++seed) {
    Random random(seed, 3, 0, 0);
    Json scene = randomScene(seed, {"formula", "formula", "reynolds"}, 2);
    scene["species"][0]["count"] = 600;
    scene["species"][0]["perception_radius"] = scene["world"][0].get<double>() / 9;
    const int dimensions = static_cast<int>(scene["world"].size());
    scene["formula"] = randomRule(random, dimensions);
    scene["force"] = randomVectorFormula(random, FormulaPlace::kForce, dimensions, 2).text;
    std::set<std::string> hashes;
    for (const Simd simd : {Simd::kPortable, Simd::kSse4, Simd::kAvx2, Simd::kAvx512}) {
      withThreads(1 + static_cast<int>(simd), [&] {
        flockd::Run run(scene, simd);
        advance(run, 3);
        hashes.insert(run.stateHash());
      });
    }
    EXPECT_EQ(hashes.size(), 1) << toText(scene);
  }
}

TEST(Rules, AValueThatIsNotFiniteIsLeftOutAndReportedOnce) {
  for (
      const auto& [keys, key] : std::vector<std::pair<std::string, std::string>>{
          {R"json("formula": {"acceleration": "v / (id != 2)"})json", "formula.acceleration"},
          {R"json("formula": {"velocity": "id == 2 ? v * 1e30 : v"})json", "formula.velocity"},
          {R"json("formula": {"sums": {"s": "o / (id != 2)"}, "acceleration": "steer(s)"})json",
           "formula.acceleration"},
          {R"json("force": "limit(unit(v * exp(200 * (id == 2))), 0)")json", "force"},
          {R"json("law": "formula", "formula": {"state": {"s": {"update": "min(sqrt(-(id == 2)), 1)"}}})json",
           "formula.state.s.update"}}) {
    flockd::Run run = runWith(parseJson("{" + keys + "}"), kThreeInARow);
    run.step();
    EXPECT_THAT(run.warnings(),
                ElementsAre(HasSubstr("'" + key + "' is not finite at tick 1 for agent 2 ")));
    EXPECT_EQ(run.ownEvents().at(0)["event"], "formula_fault");
    EXPECT_NEAR(bodiesOf(run)[2].velocity.y, -3, 0.2) << keys;
    for (const NamedColumn& column : run.world().agents().named)
      EXPECT_THAT(column.values, Each(0));
    run.step();
    EXPECT_THAT(run.warnings(), ElementsAre());
  }
  const flockd::Run run(R"json({"formula": {"state": {"s": {"start": "log(0)"}}}})json"_j);
  EXPECT_THAT(run.warnings(),
              ElementsAre(HasSubstr("agent 0 of the species 'boids' and 499 more")));
  EXPECT_THAT(stateOf(run, "s"), Each(0));
}

TEST(Rules, MistakesAreRefusedWithTheirPlace) {
  std::string wide = "vec(0, 0)";
  for (int term = 1; term < 300; ++term) wide += " + v * " + std::to_string(term);
  for (const auto& [formula, message] : std::vector<std::pair<Json, std::string>>{
           {R"json({"sums": {"away": "o"}, "acceleration": "2 * steer(awya)"})json"_j,
            "formula.acceleration: formula '2 * steer(awya)', at character 11: no variable 'awya'; "
            "did you mean 'away'?"},
           {{{"acceleration", "unti(v)"}}, "character 1: no function 'unti'; did you mean 'unit'?"},
           {{{"acceleration", "v * max_sped"}}, "did you mean 'max_speed'?"},
           {{{"acceleration", "v + 1"}}, "character 3: this adds a number and a vector"},
           {{{"acceleration", "v * v"}}, "dot() or cross()"},
           {{{"acceleration", "sin(v)"}}, "needs a number, and not a vector"},
           {{{"acceleration", "v.x"}}, "must be a vector"},
           {{{"acceleration", "v * v.z"}}, "no .z in a 2-D world"},
           {{{"acceleration", "limit(v)"}}, "limit() takes 2 values, not 1"},
           {{{"acceleration", "1.5 unit(v)"}}, "character 5: an operator such as * is missing"},
           {{{"acceleration", "v − v"}}, "character 3: this character is not plain ASCII"},
           {{{"acceleration", "o"}}, "'o' refers to one neighbour"},
           {{{"acceleration", "v * d"}}, "'d' is also a variable"},
           {{{"acceleration", "v"}, {"velocity", "v"}}, "give one of them"},
           {R"({"sums": {"share": "1 / n"}})"_j, "'n' is known only after all the sums"},
           {R"({"sums": {"v": "vj"}})"_j, "'v' already has a meaning"},
           {R"({"sums": {"a b": "vj"}})"_j, "needs a name of up to 64 letters"},
           {R"({"let": {"a": "b", "b": "a"}})"_j, "'a' depends on itself"},
           {R"({"state": {"s": {"start": "v"}}})"_j, "must be a number"},
           {R"({"state": {"s": {"start": "s"}}})"_j, "start formula cannot read 's'"},
           {R"({"state": {"s": {"updat": "s"}}})"_j, "did you mean 'formula.state.s.update'"},
           {R"({"state": {"s": {"range": [1, 1]}}})"_j, "a lower and a higher number"},
           {R"({"state": {"s": {}, "S": {}}})"_j, "could not tell"},
           {{{"acceleration", std::string(201, '(') + "v" + std::string(201, ')')}},
            "at most 200 deep"},
           {{{"acceleration", std::string(20'001, ' ')}}, "too long"},
           {{{"acceleration", wide}}, "may hold at most 256"}}) {
    const Json scene{{"formula", formula}, {"variables", {{"d", 1}}}};
    EXPECT_THAT(refusalOf([&] { settingsOf(scene); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace flockd
