// Thousands of small worlds in one process must share their model, and leave the heap alone.
#include <gmock/gmock.h>

#include <cstdlib>

#include "common/files.h"
#include "engine/scenario/scenario.h"
#include "engine/sim/state/model.h"
#include "tests/sim/worlds.h"

namespace {
thread_local size_t allocations = 0;
}

// NOLINTBEGIN(*-no-malloc, *-owning-memory)
void* operator new(size_t size) {
  ++allocations;
  return std::malloc(size);
}
void* operator new(size_t size, std::align_val_t alignment) {
  ++allocations;
  const auto unit = static_cast<size_t>(alignment);
  return std::aligned_alloc(unit, (size + unit - 1) / unit * unit);
}
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return operator new(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
// NOLINTEND(*-no-malloc, *-owning-memory)

namespace flockd {
namespace {

// A tick with a catch, an arrival or a release hands out a list, or adds agents.
size_t allocationsOfQuietSteps(World& world, int steps) {
  size_t total = 0;
  for (int step = 0; step < steps; ++step) {
    const size_t before = allocations, count = world.count();
    const bool is_quiet = world.step().empty() && world.count() == count;
    if (is_quiet) total += allocations - before;
  }
  return total;
}

TEST(SmallWorlds, AStepAllocatesNothing) {
  const Json stored = parseJson(readFile(FLOCKD_STORED_HASHES, 1 << 20));
  for (const auto& [name, entry] : stored.items()) {
    if (!entry.contains("scenario") || entry["scenario"].value("count", 0) > 500) continue;
    for (const int count : {5, entry["scenario"].value("count", 5)}) {
      Json scenario = entry["scenario"];
      scenario["count"] = count;
      const size_t before = allocations;
      World world(settingsOf(scenario));
      ASSERT_GT(allocations, before) << "nothing is counted";
      allocationsOfQuietSteps(world, 200);  // lists grow to their working size
      EXPECT_EQ(allocationsOfQuietSteps(world, 40), 0) << name << ", " << count;
    }
  }
}

TEST(SmallWorlds, ShareAModelAndStepAsTheyWouldAlone) {
  Json scenario = shippedScenario("maze");
  const std::shared_ptr<const Model> model = modelOf(settingsOf(scenario), Simd::kAvx512);
  World first(model, 1), second(model, 2);
  scenario["seed"] = 2;
  World alone(settingsOf(scenario));
  for (int step = 0; step < 50; ++step) {
    for (World* world : {&first, &second, &alone}) world->step();
  }
  EXPECT_EQ(first.model(), model);
  EXPECT_EQ(second.model(), model);
  EXPECT_EQ(second.hash(), alone.hash());
  EXPECT_NE(first.hash(), alone.hash());
}

TEST(SmallWorlds, AnEditOfOneLeavesTheOthersAlone) {
  const Json scenario = R"({"count": 30, "world": [300, 300], "food": [{"position": [9, 9]}],
      "obstacles": [{"shape": "circle", "center": [99, 99], "radius": 40, "lifetime": 20}]})"_j;
  World alone(settingsOf(scenario)), edited(settingsOf(scenario));
  World other(edited.model(), edited.seed());
  Obstacle obstacle = edited.scenery().obstacles[0];
  ++obstacle.id;
  edited.add(obstacle);
  for (int step = 0; step < 30; ++step) edited.step();
  EXPECT_EQ(other.scenery().obstacles.size(), 1);
  for (int step = 0; step < 30; ++step) {
    other.step();
    alone.step();
  }
  EXPECT_EQ(other.hash(), alone.hash());
}

TEST(SmallWorlds, AResetKeepsTheModel) {
  Json scenario = shippedScenario("maze");
  flockd::Run run(scenario);
  const std::shared_ptr<const Model> model = run.world().model();
  advance(run, 20);
  send(run, R"({"cmd": "reset", "seed": 7})");
  EXPECT_EQ(run.world().model(), model);
  scenario["seed"] = 7;
  flockd::Run fresh(scenario);
  advance(run, 20);
  advance(fresh, 20);
  EXPECT_EQ(run.stateHash(), fresh.stateHash());
  EXPECT_EQ(run.checkpoint().run, fresh.checkpoint().run);
}

}  // namespace
}  // namespace flockd
