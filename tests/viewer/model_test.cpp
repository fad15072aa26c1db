#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "common/error.h"
#include "common/json.h"
#include "tests/viewer/frames.h"
#include "viewer/feed/watched_run.h"
#include "viewer/model/crowd_density.h"
#include "viewer/model/density.h"
#include "viewer/model/framing.h"
#include "viewer/model/numbers.h"
#include "viewer/model/picking.h"
#include "viewer/model/playhead.h"
#include "viewer/model/trails.h"

namespace flockd::viewer {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Vec3 kFlatWorld{1000, 700, 0}, kDeepWorld{800, 600, 400};
constexpr Viewport kStage{{0, 40}, {970, 770}};

Camera cameraOn(Vec3 world) {
  Camera camera;
  camera.setViewport(kStage);
  camera.setWorld(world);
  return camera;
}

std::vector<Mark> marksOf(const ViewFrame& frame, const Camera& camera,
                          Coloring coloring = Coloring::kHeading, double ticks_ahead = 0) {
  const Scene scene{.species = {{.color = palette::kBlue}, {.color = palette::kRed}}};
  std::vector<Mark> marks;
  markAgents({frame, ticks_ahead}, scene, camera, coloring, marks);
  return marks;
}

Vec3 linearLight(Color color) {
  return {std::pow(color.r / 255.0, 2.2), std::pow(color.g / 255.0, 2.2),
          std::pow(color.b / 255.0, 2.2)};
}

double luminance(Color color) { return dot(linearLight(color), {0.2126, 0.7152, 0.0722}); }

// To an eye with no red or no green cones, both of which see two channels: yellow and blue.
double colorBlindDistance(Color one, Color other) {
  double least = 1;
  for (const double red_share : {0.11, 0.29}) {
    const auto seen = [red_share](Color color) {
      const Vec3 light = linearLight(color);
      return Vec3{std::pow(std::lerp(light.y, light.x, red_share), 1 / 2.2), color.b / 255.0};
    };
    least = std::min(least, length(seen(one) - seen(other)));
  }
  return least;
}

TEST(Camera, StartsWithTheWholeWorldJustInSight) {
  for (const Vec3 world : {kFlatWorld, kDeepWorld, Vec3{5, 4000, 0}, Vec3{1e6, 1e6, 10}}) {
    const Camera camera = cameraOn(world);
    bool touches_edge = false;
    for (const Vec3 corner : cornersOf({{}, world})) {
      EXPECT_TRUE(kStage.contains(camera.project(corner).at));
      touches_edge = touches_edge || !kStage.contains(camera.project(corner).at, -20);
    }
    EXPECT_TRUE(touches_edge);
  }
}

TEST(Camera, UnprojectUndoesProjectFromAnyPose) {
  std::mt19937 random(1);
  const auto within = [&](float most) {
    return std::uniform_real_distribution(0.0F, most)(random);
  };
  for (const Vec3 world : {kFlatWorld, kDeepWorld}) {
    for (int pose = 0; pose < 200; ++pose) {
      Camera camera = cameraOn(world);
      camera.orbit({within(1000), within(400) - 200});
      camera.zoomAt({within(970), within(730)}, 0.5 + within(1));
      const Vec3 point{world.x * within(1), world.y * within(1), world.z * within(1)};
      EXPECT_LT(length(camera.unproject(camera.project(point).at, point) - point), 0.01);
    }
  }
}

TEST(Camera, ZoomKeepsThePointUnderThePointerEvenFarOutInAHugeWorld) {
  Camera camera = cameraOn({1e6, 1e6, 0});
  const Pixel pointer{800, 700};
  const Vec3 point = camera.unproject(pointer);
  for (int notch = 0; notch < 50; ++notch) camera.zoomAt(pointer, 1.2);
  EXPECT_GT(camera.zoom(), 5);
  EXPECT_LT(length(camera.project(point).at - pointer), 0.01);
}

TEST(Camera, PanCarriesTheWorldWithThePointerButNeverLosesIt) {
  Camera camera = cameraOn(kFlatWorld);
  const Pixel before = camera.project({300, 300}).at;
  camera.pan({40, -25});
  EXPECT_LT(length(camera.project({300, 300}).at - before - Pixel{40, -25}), 0.01);
  camera.pan({1e6, 1e6});
  EXPECT_TRUE(kStage.contains(camera.project({}).at));
}

TEST(Camera, NearAgentsAreLargerAndBrighterThanFarOnes) {
  const Camera camera = cameraOn(kDeepWorld);
  const Vec3 away = unit(camera.projector().recession.as<double>()) * 250;
  const ViewFrame frame(FrameDraft{
      .species = {{{0, camera.target() - away}, {1, camera.target() + away}}}, .world = kDeepWorld}
                            .bytes());
  const std::vector<Mark> marks = marksOf(frame, camera);
  ASSERT_EQ(marks.size(), 2U);
  EXPECT_GT(marks[0].scale, 1.2 * marks[1].scale);
  EXPECT_GT(luminance(marks[0].color), 1.5 * luminance(marks[1].color));
  EXPECT_EQ(camera.project(camera.target() - away * 100).scale, 0) << "it is behind the camera";
}

TEST(Picking, FindsTheNearestAgentWithinReach) {
  const ViewFrame frame(
      FrameDraft{.species = {{{7, {100, 100}}, {8, {120, 100}}}, {{9, {500, 500}}}}}.bytes());
  const Camera camera = cameraOn(kFlatWorld);
  const std::vector<Mark> marks = marksOf(frame, camera);
  const auto picked = [&](Vec3 place) {
    const Mark* mark = pickMark(marks, camera.project(place).at, 24);
    return mark ? InterpolatedFrame{frame}.idOf(*mark) : std::nullopt;
  };
  EXPECT_EQ(picked({108, 100}), 7U);
  EXPECT_EQ(picked({112, 100}), 8U);
  EXPECT_EQ(picked({505, 495}), 9U);
  EXPECT_EQ(picked({300, 300}), std::nullopt);
}

const std::vector<Vec3> kCup{{100, 100}, {200, 100}, {200, 300}, {300, 300},
                             {300, 100}, {400, 100}, {400, 400}, {100, 400}};

TEST(Picking, FindsTheTopmostThingAndMissesAHollow) {
  const std::vector<SceneThing> things{
      {.id = 1, .shape = {.kind = Shape::Kind::kPolygon, .points = kCup}},
      {.id = 2, .shape = {.center = {150, 350}, .radius = 20}},
      {.id = 3, .shape = {.kind = Shape::Kind::kBox, .box = {{600, 0}, {600.1, 700}}}}};
  const Camera camera = cameraOn(kFlatWorld);
  const auto picked = [&](Vec3 place) {
    const SceneThing* thing = pickThing(things, camera, camera.project(place).at);
    return thing ? thing->id : 0;
  };
  EXPECT_EQ(picked({150, 150}), 1U);
  EXPECT_EQ(picked({150, 350}), 2U);
  EXPECT_EQ(picked({602, 350}), 3U) << "a thin wall has some slack";
  EXPECT_EQ(picked({250, 200}), 0U);
}

TEST(Geometry, TrapezoidsFillAConcavePolygon) {
  double area = 0;
  for (const Trapezoid& piece : trapezoidsOf(kCup)) {
    area += (piece[1].x - piece[0].x + piece[2].x - piece[3].x) / 2 * (piece[3].y - piece[0].y);
  }
  EXPECT_DOUBLE_EQ(area, 300 * 300 - 100 * 200);
}

TEST(Coloring, EachShowsItsOwnQuantity) {
  const ViewFrame frame(
      FrameDraft{.species = {{{0, {100, 100}, {4, 0}, 255}}, {{1, {200, 200}, {0, 1}, 0}}}}
          .bytes());
  const auto colors = [&](Coloring coloring) {
    const std::vector<Mark> marks = marksOf(frame, cameraOn(kFlatWorld), coloring);
    return std::pair(marks.at(0).color, marks.at(1).color);
  };
  EXPECT_EQ(colors(Coloring::kSpecies), std::pair(palette::kBlue, palette::kRed));
  EXPECT_EQ(colors(Coloring::kHeading), std::pair(headingColor(0), headingColor(0.25)));
  EXPECT_EQ(colors(Coloring::kSpeed), std::pair(speedColor(1), speedColor(64 / 255.0F)));
  EXPECT_EQ(colors(Coloring::kEnergy), std::pair(energyColor(1), energyColor(0)));
}

TEST(Coloring, AutomaticTellsSpeciesApartWhenThereAreSeveral) {
  EXPECT_EQ(resolveColoring(Coloring::kAutomatic, {.species = {{}}}), Coloring::kHeading);
  EXPECT_EQ(resolveColoring(Coloring::kAutomatic, {.species = {{}, {}}}), Coloring::kSpecies);
  EXPECT_EQ(resolveColoring(Coloring::kSpeed, {.species = {{}, {}}}), Coloring::kSpeed);
}

TEST(Coloring, ReadsWithoutRedOrGreenCones) {
  for (int step = 0; step < 32; ++step) {
    const float share = static_cast<float>(step) / 32;
    EXPECT_GT(colorBlindDistance(headingColor(share), headingColor(share + 0.5F)), 0.25) << share;
    EXPECT_GT(luminance(speedColor(share + 1.0F / 32)), luminance(speedColor(share))) << share;
    for (const Color color : {headingColor(share), speedColor(share), energyColor(share)}) {
      EXPECT_GT((luminance(color) + 0.05) / (luminance(palette::kGround) + 0.05), 3) << share;
    }
  }
  EXPECT_GT(colorBlindDistance(energyColor(0), energyColor(1)), 0.5);
}

TEST(Motion, AnAgentThatWrappedGlidesOutOfOneEdgeAndInAtTheOther) {
  const ViewFrame frame(FrameDraft{.species = {{{0, {1, 350}, {4, 0}}}}}.bytes());
  const Camera camera = cameraOn(kFlatWorld);
  for (const auto& [ticks_ahead, x] :
       {std::pair{-1.0, 997.0}, {-0.5, 999}, {-0.125, 0.5}, {0, 1}}) {
    EXPECT_NEAR((InterpolatedFrame{frame, ticks_ahead}.positionOf(0)->x), x, 0.02);
    const Mark mark = marksOf(frame, camera, Coloring::kHeading, ticks_ahead).at(0);
    EXPECT_NEAR(camera.unproject(mark.at).x, x, 0.02);
  }
}

TEST(Motion, IsEvenAtAnyTickRateAndRefreshRateThoughFramesComeUnevenly) {
  for (const double tick_rate : {2.0, 10.0, 50.0, 60.0, 120.0}) {
    for (const double refresh_rate : {30.0, 60.0, 144.0}) {
      Playhead playhead;
      uint64_t next_tick = 0;
      double shown = 0;
      const auto arrival = [&](double tick) {
        return (tick + 0.1 * std::sin(tick * 7)) / tick_rate;
      };
      for (double now = 0; now < 20; now += 1 / refresh_rate) {
        const uint64_t before = next_tick;
        while (arrival(next_tick) <= now) ++next_tick;
        if (next_tick > before) playhead.arrive(next_tick - 1, false, arrival(next_tick - 1));
        const double stride = next_tick - 1 + playhead.advance(now) - shown;
        shown += stride;
        if (now < 10) continue;
        ASSERT_NEAR(stride * refresh_rate / tick_rate, 1, 0.1) << tick_rate << ' ' << refresh_rate;
      }
    }
  }
}

TEST(Motion, APausedRunShowsItsExactPositions) {
  Playhead playhead;
  for (int tick = 0; tick < 10; ++tick) playhead.arrive(tick, false, tick / 60.0);
  playhead.arrive(9, true, 0.16);
  EXPECT_EQ(playhead.advance(0.17), 0);
  EXPECT_EQ(playhead.advance(5), 0);
}

TEST(Density, IsBrighterWhereThereAreMoreAndKeepsTheirColour) {
  std::vector<Mark> marks(20, {.at = {10.5, 10.5}, .color = palette::kAmber});
  marks.push_back({.at = {30.5, 10.5}, .color = palette::kBlue});
  marks.push_back({.at = {-1e9, 1e9}, .color = palette::kBlue});
  DensityImage image;
  image.begin({{}, {40, 20}});
  image.add(marks, 1);
  image.develop(0);
  const auto at = [&](int x, int y) {
    const Pixel cell = Pixel{float(x), float(y)} - image.extent().min;
    return image.pixels()[size_t(cell.y) * image.width() + size_t(cell.x)];
  };
  EXPECT_EQ(at(20, 10), palette::kGround);
  EXPECT_GT(luminance(at(30, 10)), luminance(palette::kGround));
  EXPECT_GT(luminance(at(10, 10)), 2 * luminance(at(30, 10)));
  EXPECT_GT(at(10, 10).r, at(10, 10).b);
  EXPECT_GT(at(30, 10).b, at(30, 10).r);
}

TEST(Density, OfACrowdIsItsAgentsForEachUnitOfArea) {
  FrameDraft draft{.species = {{}}};
  for (uint32_t id = 0; id < 900; ++id)
    draft.species[0].push_back({id, {300.0 + id % 30 * 10, 200.0 + std::floor(id / 30.0) * 10}});
  const ViewFrame frame(draft.bytes());
  const Camera camera = cameraOn(kFlatWorld);
  const CrowdDensity density(frame, marksOf(frame, camera), camera, 20);
  EXPECT_NEAR(std::ranges::max(density.cells), 0.01, 0.0005);
  EXPECT_EQ(density.cells.front(), 0);
}

TEST(Camera, LooksAlongTheAxisOfAMill) {
  const Vec3 axis = unit(Vec3{1, 2, -1}), across = unit(cross(axis, {0, 0, 1})),
             up = cross(axis, across);
  FrameDraft draft{.species = {{}}, .world = kDeepWorld};
  for (uint32_t id = 0; id < 63; ++id) {
    const Vec3 out = across * std::cos(id / 10.0) + up * std::sin(id / 10.0);
    draft.species[0].push_back({id, kDeepWorld / 2 + out * 100, cross(axis, out) * 3});
  }
  const ViewFrame frame(draft.bytes());
  Camera camera = cameraOn(kDeepWorld);
  frameFirst(frame, {.view = {.framing = Framing::kAxis}}, camera);
  for (const Mark& mark : marksOf(frame, camera))
    EXPECT_NEAR(length(mark.at - kStage.center()), 100 * camera.zoom(), 5);
}

TEST(Series, KeepsTheWholeRunEvenlyAndForgetsAFutureThatWasLeft) {
  Series series;
  for (int time = 0; time < 5000; ++time) series.add(time, time, false);
  ASSERT_EQ(series.samples().size(), Series::kMostSamples);
  EXPECT_EQ(series.samples().front().time, 0);
  EXPECT_NEAR(series.samples()[Series::kMostSamples / 2].time, 2500, 700);
  series.add(1000, 1000, /*is_paused=*/true);
  EXPECT_LE(series.samples().back().time, 1000);
  series.add(4999, 4999, true);
  EXPECT_EQ(series.samples().size(), Series::kMostSamples);
  series.add(1000, 0, false);
  series.add(4999, 0, false);
  EXPECT_EQ(series.samples().rbegin()[1].time, 1000);
}

TEST(Series, AMetricHasNoValueOnceEveryoneHasLeft) {
  WatchedRun watched;
  for (const char* metrics : {R"({"time": 1, "count": 2, "mean_speed": 1.3, "centroid": [4, 5]})",
                              R"({"time": 2, "count": 0, "mean_speed": null, "centroid": null})"})
    watched.takeMetrics({{"metrics", parseJson(metrics)}, {"histograms", Json::object()}});
  EXPECT_EQ(figureText(watched.series.at("count").of_world.latest().value), "0");
  for (const char* name : {"mean_speed", "centroid x"})
    EXPECT_EQ(figureText(watched.series.at(name).of_world.latest().value), "–");
}

TEST(WatchedRun, TellsWhenTheLastAgentHasLeft) {
  WatchedRun watched;
  watched.takeFrame(FrameDraft{.species = {{{}}}, .tick = 70}.bytes(), 0);
  EXPECT_TRUE(watched.notices.current().empty());
  watched.takeFrame(FrameDraft{.tick = 71}.bytes(), 0);
  EXPECT_EQ(watched.notices.current().at(0).text, "all are out at time 71");
}

TEST(Trails, FollowAnAgentAndEndWithItsRun) {
  Trails trails;
  const auto record = [&](uint64_t tick) {
    trails.record(ViewFrame(FrameDraft{.species = {{{5, {10.0 * tick, 0}}}}, .tick = tick}.bytes()),
                  2);
  };
  for (uint64_t tick = 0; tick <= 4; ++tick) record(tick);
  ASSERT_EQ(trails.of(5).size(), 3U);
  EXPECT_NEAR(trails.of(5)[1].x, 20, 0.02);
  record(0);
  EXPECT_EQ(trails.of(5).size(), 1U);
}

TEST(ViewFrame, RefusesANewerFormat) {
  const auto bytes = FrameDraft{.format = kViewFormat + 1}.bytes();
  EXPECT_THAT([&] { const ViewFrame frame(bytes); },
              ThrowsMessage<InputError>(HasSubstr("newer flockd")));
}

TEST(ViewFrame, ADamagedOneIsRefusedOrSafeToDraw) {
  const auto good = FrameDraft{.species = {{{1, {5, 5}, {1, 1}}, {2, {900, 9}}}, {{3}}}}.bytes();
  EXPECT_THAT(
      [&] {
        const ViewFrame frame({good.data(), good.size() / 2});
      },
      ThrowsMessage<InputError>(HasSubstr("corrupt")));
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::vector<uint8_t> bytes = good;
    for (int i = 0; i <= trial % 3; ++i) bytes[random() % bytes.size()] = random();
    try {
      const ViewFrame frame(bytes);
      Camera camera;
      camera.setViewport({{}, {640, 480}});
      camera.setWorld(frame.world);
      std::vector<Mark> marks;
      markAgents({frame, -0.5}, {}, camera, Coloring(trial % kColoringNames.size()), marks);
      for (const Mark& mark : marks) ASSERT_TRUE(std::isfinite(length(mark.at)));
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 5000);
}

}  // namespace
}  // namespace flockd::viewer
