#include <gmock/gmock.h>

#include <set>

#include "common/files.h"
#include "engine/scenario/scenario.h"
#include "engine/sim/execution/abandon.h"
#include "tests/sim/random_scenes.h"
#include "tests/sim/worlds.h"

namespace flockd {
namespace {

std::string hashAfter(const Json& scenario, int steps, int threads = 1, Simd simd = Simd::kAvx512) {
  std::string hash;
  withThreads(threads, [&] {
    flockd::Run run(scenario, simd);
    advance(run, steps);
    hash = run.stateHash();
  });
  return hash;
}

void expectOneHash(const Json& scenario, int steps) {
  const std::string hash = hashAfter(scenario, steps);
  EXPECT_EQ(hashAfter(scenario, steps, 2, Simd::kAvx2), hash);
  EXPECT_EQ(hashAfter(scenario, steps, 7, Simd::kSse4), hash);
  EXPECT_EQ(hashAfter(scenario, steps, 2, Simd::kPortable), hash);
}

Json smallEnough(const std::string& name) {
  Json scenario = shippedScenario(name);
  if (scenario.value("count", 0) > 20'000) scenario["count"] = 20'000;
  return scenario;
}

TEST(SameBits, OnAnyThreadsAndInstructionSet) {
  expectOneHash(R"({"count": 1500, "world": [1500, 1200]})"_j, 1000);
}

TEST(SameBits, WhenTheSortHasManyBands) {
  expectOneHash(R"({"count": 20000, "world": [900, 900, 900], "max_speed": 40, "noise": 1})"_j, 10);
}

TEST(SameBits, WithNearestNeighbours) {
  expectOneHash(R"({"count": 20000, "world": [5000, 4000], "nearest_neighbors": 7})"_j, 5);
  for (uint32_t seed = 1; seed <= 6; ++seed) expectOneHash(unevenScene(seed), 5);
}

TEST(SameBits, InEveryShippedScenario) {
  for (const std::string& name : shippedScenarioNames()) {
    SCOPED_TRACE(name);
    const Json scenario = smallEnough(name);
    expectOneHash(scenario, settingsOf(scenario).species[0].count > 2000 ? 15 : 100);
  }
}

TEST(SameBits, AcrossACheckpointAndWhileMeasured) {
  for (const std::string& name : shippedScenarioNames()) {
    flockd::Run run(smallEnough(name));
    advance(run, 50);
    flockd::Run resumed(run.checkpoint());
    for (int step = 0; step < 50; ++step) {
      if (step % 20 == 0) resumed.world().measure();
      resumed.step();
      run.step();
    }
    EXPECT_EQ(resumed.stateHash(), run.stateHash()) << name;
    EXPECT_EQ(resumed.checkpoint().run, run.checkpoint().run) << name;
  }
}

// Every shipped scenario, and a scene for each pass. A change of a hash is a change of the model.
TEST(SameBits, AsStoredForThisModelVersion) {
  EXPECT_EQ(kModelVersion, 2);
  const Json stored = parseJson(readFile(FLOCKD_STORED_HASHES, 1 << 20));
  for (const std::string& name : shippedScenarioNames()) EXPECT_TRUE(stored.contains(name)) << name;
  for (const auto& [name, entry] : stored.items()) {
    const Json scenario = entry.contains("scenario") ? entry["scenario"] : shippedScenario(name);
    EXPECT_EQ(hashAfter(scenario, entry["steps"]), entry["hash"].get<std::string>()) << name;
    if (!entry.contains("scenario")) continue;
    EXPECT_EQ(hashAfter(scenario, entry["steps"], 2, Simd::kPortable),
              entry["hash"].get<std::string>())
        << name;
  }
}

TEST(SameBits, AnAbandonedStepLeavesNoTrace) {
  flockd::Run run(Json::object());
  const std::atomic<bool> abandon = true;
  advance(run, 5);
  EXPECT_THAT(refusalOf([&] {
                const AbandonScope scope(&abandon);
                run.step();
              }),
              testing::HasSubstr("was abandoned"));
  advance(run, 5);
  EXPECT_EQ(run.stateHash(), hashAfter(Json::object(), 10));
}

TEST(SameBits, TenSeedsGiveTenRuns) {
  std::set<std::string> hashes;
  for (int seed = 0; seed < 20; ++seed) hashes.insert(hashAfter({{"seed", seed / 2}}, 5));
  EXPECT_EQ(hashes.size(), 10);
}

}  // namespace
}  // namespace flockd
