#include "engine/sim/neighbours/agent_grid.h"

#include <gmock/gmock.h>

#include "common/random.h"

namespace flockd {
namespace {

// Few distinct positions make ties, and the ends of the range are among them.
uint32_t randomFraction(Random& random, uint32_t distinct) {
  return distinct == 0 ? random.bits() : random.below(distinct) * (UINT32_MAX / (distinct - 1));
}

void addAgents(AgentGrid& grid, size_t count, bool depth, uint32_t distinct, Random& random) {
  Agents& agents = grid.extend();
  const size_t first = agents.size();
  agents.resize(first + count, {.depth = depth});
  for (size_t row = first; row < agents.size(); ++row) {
    Agent agent{.id = random.bits()};
    for (uint32_t& fraction : agent.place) fraction = randomFraction(random, distinct);
    agents.set(row, agent);
  }
}

void moveAgents(AgentGrid& grid, uint32_t farthest, Random& random) {
  for (Column<uint32_t>& column : grid.edit().position) {
    for (uint32_t& fraction : column) fraction += random.below(farthest) - farthest / 2;
  }
}

using Standing = std::array<uint32_t, 3>;  // row, position along it, id

std::vector<Standing> standingsOf(const Agents& agents, const RowLayout& layout) {
  const RowView view(agents, layout);
  std::vector<Standing> standings;
  for (size_t i = 0; i < agents.size(); ++i)
    standings.push_back({view.keyOf(i), view.along[i], agents.id[i]});
  return standings;
}

void expectSortAsFromScratch(AgentGrid& grid, const RowLayout& layout, Simd simd) {
  std::vector<Standing> expected = standingsOf(grid.agents(), layout);
  std::ranges::sort(expected);
  grid.sort(layout, simd);
  ASSERT_TRUE(standingsOf(grid.agents(), layout) == expected);
  for (size_t i = 0; i < expected.size(); i += 7)
    ASSERT_EQ(grid.rowIndex().keys[grid.rowIndex().rowOfAgent(i)], expected[i][0]);
}

TEST(AgentGrid, SortsAsFromScratchWhateverCameBefore) {
  for (uint32_t seed = 0; seed < 48; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed, 0, 0, 0);
    const bool depth = seed % 3 == 0;
    const uint32_t distinct = seed % 5 == 0 ? 16 : 0;
    const Simd simd = availableSimd(static_cast<Simd>(seed % 4));
    const RowLayout layout(Space({900, 1000, depth ? 800.0 : 0}, true), 1 << random.below(10));
    AgentGrid grid;
    addAgents(grid, random.below(seed < 8 ? 12'000 : 1500), depth, distinct, random);
    for (const uint32_t farthest : {1U, 1U << 20, 1U << 25, UINT32_MAX}) {
      expectSortAsFromScratch(grid, layout, simd);
      moveAgents(grid, farthest, random);
      addAgents(grid, 40, depth, distinct, random);
      grid.erase(std::array{1U, 20U, 21U});
      if (random.below(4) == 0) grid.findRows(layout);
    }
    expectSortAsFromScratch(grid, layout, simd);
  }
}

TEST(AgentGrid, FindsEveryoneInABoxAcrossTheSeamWhetherSortedOrNot) {
  const Space space({1000, 600, 0}, true);
  const Box box{{950, -30, 0}, {1040, 45, 0}};
  Random random(1, 0, 0, 0);
  AgentGrid grid;
  const auto expect_found = [&] {
    std::vector<uint32_t> inside;
    for (uint32_t row = 0; row < grid.size(); ++row) {
      const Vec3 point = space.point(grid.agents().placeOf(row));
      if ((point.x >= 950 || point.x <= 40) && (point.y >= 570 || point.y <= 45))
        inside.push_back(row);
    }
    EXPECT_GT(inside.size(), 10);
    EXPECT_THAT(grid.rowsIn(space, box), testing::UnorderedElementsAreArray(inside));
  };
  addAgents(grid, 2000, false, 0, random);
  grid.sort(RowLayout(space, 20), availableSimd());
  addAgents(grid, 1000, false, 0, random);
  expect_found();
  moveAgents(grid, 1U << 29, random);
  expect_found();
}

}  // namespace
}  // namespace flockd
