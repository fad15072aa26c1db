#include <gmock/gmock.h>

#include <cstdlib>

#include "common/files.h"
#include "engine/scenario/scenario.h"
#include "tests/gpu/mixed_scenes.h"
#include "tests/gpu/twins.h"
#include "tests/sim/random_scenes.h"

namespace flockd {
namespace {

Json storedHashes() {
  const char* moved = std::getenv("FLOCKD_STORED_HASHES");
  return parseJson(readFile(moved != nullptr ? moved : FLOCKD_STORED_HASHES, 1 << 20));
}

// The hash is the processor's, so the processor need only measure the last state.
void expectAsStored(const std::string& name, const Json& entry) {
  SCOPED_TRACE(name);
  Run there(entry.contains("scenario") ? entry["scenario"] : shippedScenario(name), testedDevice());
  advance(there, entry["steps"].get<int>());
  EXPECT_EQ(there.stateHash(), entry["hash"].get<std::string>());
  Run here(there.checkpoint());
  EXPECT_EQ(send(there, R"({"cmd": "metrics"})"), send(here, R"({"cmd": "metrics"})"));
}

// Every shipped scenario, and a scene for each pass.
TEST(Device, GivesTheStoredHashesOrRefuses) {
  Json stored = storedHashes();
  stored.erase("million");
  size_t computed = 0;
  for (const auto& item : stored.items()) {
    const std::string refusal = refusalOf([&] { expectAsStored(item.key(), item.value()); });
    EXPECT_THAT(refusal, testing::AnyOf("accepted", testing::HasSubstr("cannot compute")));
    computed += refusal == "accepted" ? 1 : 0;
  }
  EXPECT_GE(computed, 36);
}

TEST(Device, GivesTheStoredHashOfAMillion) { expectAsStored("million", storedHashes()["million"]); }

TEST(Device, AgreesWithTheProcessorOnRandomScenes) {
  double caught = 0;
  for (uint32_t seed = 1; seed <= 200 && !HasFailure(); ++seed) {
    const Json scene = mixedScene(seed);
    SCOPED_TRACE(toText(scene));
    Twins twins(scene);
    for (const int steps : {0, 1, 14}) {
      twins.step(steps);
      twins.compare();
    }
    caught += metric(twins.there, "caught");
  }
  EXPECT_GT(caught, 100);
}

TEST(Device, FindsTheSameNearestNeighbours) {
  for (uint32_t seed = 401; seed <= 480 && !HasFailure(); ++seed) {
    const Json scene = seed % 10 == 1 ? unevenScene(seed) : withNearestNeighbours(mixedScene(seed));
    SCOPED_TRACE(toText(scene));
    Twins twins(scene);
    twins.step(5);
    twins.send({{"cmd", "set"}, {"values", {{"nearest_neighbors", 5}}}});
    twins.step(5);
    twins.compare();
  }
}

TEST(Device, AgreesWithTheProcessorUnderRandomCommands) {
  for (uint32_t seed = 201; seed <= 260 && !HasFailure(); ++seed) {
    const Json scene = mixedScene(seed);
    SCOPED_TRACE(toText(scene));
    Random random(seed, 2, 0, 0);
    Twins twins(scene);
    for (int round = 0; round < 12; ++round) {
      twins.send(randomCommand(random, scene));
      twins.step(static_cast<int>(random.below(3)));
      if (random.below(3) == 0) twins.compare();
    }
    twins.compare();
  }
}

TEST(Device, ARunSavedOnOneSideGoesOnAlikeOnTheOther) {
  for (uint32_t seed = 301; seed <= 320; ++seed) {
    Twins twins(mixedScene(seed));
    twins.step(6);
    const Checkpoint from_device = twins.there.checkpoint();
    twins.there = flockd::Run(twins.here.checkpoint(), testedDevice());
    twins.here = flockd::Run(from_device);
    twins.step(6);
    twins.compare();

    flockd::Run unbroken(mixedScene(seed));
    advance(unbroken, 12);
    EXPECT_EQ(twins.there.stateHash(), unbroken.stateHash());
  }
}

TEST(Device, SortsByLongKeysInAVastWorld) {
  for (const char* text : {R"({"world": [1e6, 1e6], "perception_radius": 5,
                               "start": {"shape": "box", "min": [0, 0], "max": [90, 90]}})",
                           R"({"world": [1e6, 1e6, 1e6], "perception_radius": 5,
                               "start": {"shape": "box", "min": [0, 0, 0], "max": [40, 40, 40]}})"}) {
    Twins twins(parseJson(text));
    twins.step(20);
    twins.compare();
  }
}

TEST(Device, SettlesMoreClaimsThanItsListFirstHolds) {
  Twins twins(R"({"world": [900, 900], "catch_radius": 15, "species": [
      {"name": "prey", "count": 6000}, {"name": "hawk", "count": 2500, "chases": ["prey"]}]})"_j);
  twins.step(1);
  EXPECT_GT(metric(twins.there, "caught"), 1500);
  twins.step(2);
  twins.compare();
}

}  // namespace
}  // namespace flockd
