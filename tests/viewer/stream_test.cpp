#include <gmock/gmock.h>

#include <map>
#include <set>

#include "common/json.h"
#include "engine/control/run.h"
#include "engine/server/view/view_encoder.h"
#include "protocol/view/frame.h"
#include "protocol/view/topic.h"

namespace flockd {
namespace {

ViewFrame frameOf(const Run& run, std::string_view topic = kWholeViewTopic) {
  return ViewFrame(ViewEncoder().encode(run, topic, false));
}

std::map<uint32_t, Vec3> truePositions(const Run& run) {
  const Agents agents = run.world().agents();
  std::map<uint32_t, Vec3> positions;
  for (size_t row = 0; row < agents.size(); ++row) {
    for (int axis = 0; axis < run.world().space().dimensions(); ++axis) {
      positions[agents.id[row]][axis] =
          agents.position[axis][row] * run.world().space().quantum()[axis];
    }
  }
  return positions;
}

TEST(ViewStream, HoldsEveryAgentOfASmallWorldWhereItIs) {
  for (const char* scenario : {R"({"count": 300})", R"({"boundary_mode": "bounce"})",
                               R"({"world": [300, 200, 100], "species": [{"name": "a"},
                                   {"name": "b", "count": 3, "perception_radius": 5}]})"}) {
    const flockd::Run run(parseJson(scenario));
    const ViewFrame frame = frameOf(run);
    EXPECT_EQ(frame.count, run.world().count());
    auto unseen = truePositions(run);
    for (const ViewGroup& group : frame.groups) {
      for (size_t row = 0; row < group.size(); ++row) {
        EXPECT_LT(length(frame.position(group, row) - unseen.at(group.id[row])), 0.02) << scenario;
        unseen.erase(group.id[row]);
      }
    }
    EXPECT_TRUE(unseen.empty());
  }
}

TEST(ViewStream, GoingBackOneTickRetracesTheStep) {
  flockd::Run run(Json{{"count", 200}});
  const auto before = truePositions(run);
  run.step();
  const ViewFrame frame = frameOf(run);
  const ViewGroup& group = frame.groups.at(0);
  for (size_t row = 0; row < group.size(); ++row) {
    const Vec3 miss =
        frame.position(group, row) - group.velocity(row).as<double>() - before.at(group.id[row]);
    EXPECT_LT(std::hypot(std::remainder(miss.x, 1000), std::remainder(miss.y, 700)), 0.05);
  }
}

TEST(ViewStream, ARegionAcrossAWrappingEdgeHoldsJustItsAgents) {
  const flockd::Run run(Json{{"count", 2000}});
  std::set<uint32_t> inside;
  for (const auto& [id, at] : truePositions(run)) {
    if ((at.x >= 900 || at.x <= 50) && at.y >= 200 && at.y <= 400) inside.insert(id);
  }
  const ViewFrame frame = frameOf(run, "view -100 200 0 50 400 0;");
  EXPECT_THAT(inside, testing::UnorderedElementsAreArray(frame.groups.at(0).id));
}

TEST(ViewStream, AMillionAgentsAreSampledAndAHundredthOfTheirWorldIsExact) {
  const flockd::Run run(parseJson(R"({"world": [40000, 40000], "species": [
      {"name": "starling", "count": 1000000}, {"name": "hawk", "count": 3}]})"));
  const ViewFrame whole = frameOf(run);
  EXPECT_LE(whole.byteCount(), 6 * whole.count);
  EXPECT_EQ(whole.groups.at(0).in_region, 1'000'000U);
  EXPECT_EQ(whole.groups.at(1).size(), 3U) << "a rare species is never sampled away";

  const ViewFrame near = frameOf(run, viewTopic({{9000, 9000}, {13000, 13000}}, whole.world));
  EXPECT_LT(near.byteCount(), 1'000'000U);
  EXPECT_GT(near.groups.at(0).in_region, 10'000U);
  EXPECT_EQ(near.groups.at(0).id.size(), near.groups.at(0).in_region);
}

TEST(ViewTopic, CoversWhatIsWantedAndOutlastsASmallMove) {
  const Vec3 world{1e4, 1e4, 0};
  const std::string topic = viewTopic({{1010, 2010}, {1910, 2610}}, world);
  const Box region = viewRegion(topic, world).value();
  EXPECT_TRUE(region.min.x < 1010 && region.min.y < 2010);
  EXPECT_TRUE(region.max.x > 1910 && region.max.y > 2610);
  EXPECT_EQ(viewTopic({{1013, 2012}, {1913, 2612}}, world), topic);
  EXPECT_EQ(viewTopic({{-50, -50}, {2e4, 2e4}}, world), kWholeViewTopic);
}

TEST(ViewTopic, AMalformedOneGetsNoFrame) {
  const flockd::Run run(Json{{"count", 5}});
  for (const char* topic : {"", "view", "view 1 2 3;", "view 0 0 0 1 1 0", "view 5 0 0 1 1 0;",
                            "view 0 0 0 nan 1 0;", "view 0 0 0 1e999 1 0;", "view 0 0 0 1 1 0;;"}) {
    EXPECT_TRUE(ViewEncoder().encode(run, topic, false).empty()) << topic;
  }
}

}  // namespace
}  // namespace flockd
