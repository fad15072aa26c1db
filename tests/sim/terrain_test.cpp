#include "engine/sim/terrain/terrain.h"

#include <gmock/gmock.h>

#include "common/geometry.h"
#include "engine/sim/execution/random_streams.h"

namespace flockd {
namespace {

Vec3 randomPoint(Random& random, Vec3 size) {
  return {random.uniform(0, size.x), random.uniform(0, size.y), random.uniform(0, size.z)};
}

// Every solid and, on a torus, each of its copies, with no index.
struct AllSolids {
  explicit AllSolids(const Terrain& terrain) {
    const Space& space = terrain.space();
    for (const Shape& shape : terrain.shapes()) appendSolids(shape, terrain.coat(), 1e9, solids);
    for (int axis = 0; axis < space.dimensions() && space.wraps(); ++axis) {
      Vec3 shift;
      shift[axis] = space.size()[axis];
      for (const Solid& solid : std::vector(solids))
        solids.insert(solids.end(), {solid.shifted(shift), solid.shifted(-shift)});
    }
  }

  double shareFree(Vec3 from, Vec3 move) const {
    double share = 2;
    for (const Solid& solid : solids)
      share = std::min(share, castAt(solid, from, move).value_or(Hit{2}).share);
    return share;
  }

  double distanceFrom(Vec3 point) const {
    double least = INFINITY;
    for (const Solid& solid : solids)
      least = std::min(least, length(solid.closestTo(point).value() - point));
    return least;
  }

  std::vector<Solid> solids;
};

std::vector<Shape> randomShapes(Random& random, Vec3 region) {
  std::vector<Shape> shapes;
  for (uint32_t count = 1 + random.below(30); count > 0; --count) {
    const Vec3 point = randomPoint(random, region);
    shapes.push_back(count % 2 == 0
                         ? ballAt(point, random.uniform(0, shortestSide(region) / 10))
                         : Shape{.kind = Shape::Kind::kBox,
                                 .box = {point, point + randomPoint(random, region / 8)}});
  }
  return shapes;
}

TEST(Terrain, AgreesWithLookingAtEverySolid) {
  int hits = 0;
  for (uint32_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed, 0, 0, 0);
    const Space space({seed % 4 == 0 ? 9000.0 : 400, 300, seed % 3 == 0 ? 200.0 : 0},
                      seed % 2 == 0);
    const Vec3 region = space.size() / (seed % 5 == 0 ? 30 : 1);
    const Terrain terrain(space, randomShapes(random, region), nullptr);
    const AllSolids all(terrain);
    for (int probe = 0; probe < 100; ++probe) {
      const Place place = space.place(randomPoint(random, region));
      const Vec3 from = space.point(place);
      Vec3 move =
          randomInUnitBall(random, space.dimensions()) * shortestSide(region) * random.uniform();
      if (!space.wraps()) move = closestPoint(Box{{}, space.size()}, from + move) - from;
      const double share = all.shareFree(from, move), distance = all.distanceFrom(from);
      hits += share <= 1 ? 1 : 0;
      ASSERT_NEAR(terrain.cast(from, move).value_or(Hit{2}).share, share, 1e-9);
      ASSERT_LE(terrain.clearanceAt(place), distance);
      if (distance == 0 || distance > 100) continue;
      ASSERT_NEAR(length(terrain.nearestSurface(from, 1.01 * distance).value()), distance, 1e-9);
    }
  }
  EXPECT_GT(hits, 200);
}

TEST(Terrain, FindsEachSolidOnceInABoxOfAnySize) {
  int found = 0;
  for (uint32_t seed = 0; seed < 12; ++seed) {
    Random random(seed, 0, 0, 0);
    const Space space({400, 300, seed % 3 == 0 ? 200.0 : 0}, seed % 2 == 0);
    std::vector<Shape> balls;
    for (int i = 0; i < 4; ++i) balls.push_back(ballAt(randomPoint(random, space.size()), 40));
    const Terrain terrain(space, balls, nullptr);
    const AllSolids all(terrain);
    for (int probe = 0; probe < 100; ++probe) {
      const Vec3 middle = randomPoint(random, space.size());
      const Vec3 half = space.size() * random.uniform(0, 0.7);
      const Box box{middle - half, middle + half};
      int visits = 0;
      terrain.forEachSolidIn(box, [&](const Solid& /*solid*/, Vec3 /*shift*/) { ++visits; });
      const auto is_in_box = [&](const Solid& solid) { return overlap(solid.bounds, box); };
      ASSERT_EQ(visits, std::ranges::count_if(all.solids, is_in_box)) << seed << ' ' << probe;
      found += visits;
    }
  }
  EXPECT_GT(found, 1000);
}

// The bounds of the solids of each cell, in order, and its clearance.
std::vector<double> contentOf(const SolidIndex& index) {
  std::vector<double> content;
  for (uint32_t cell = 0; cell < index.raster().size(); ++cell) {
    content.push_back(index.clearanceOf(cell));
    index.forEachNear(cell, [&](const Solid& solid) {
      content.insert(content.end(), {solid.bounds.min.x, solid.bounds.min.y, solid.bounds.max.z});
    });
  }
  return content;
}

TEST(SolidIndex, GrowsIntoWhatItWouldBeIfItWereMadeAnew) {
  for (uint32_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed, 0, 0, 0);
    const Space space({400, 300, seed % 3 == 0 ? 200.0 : 0}, seed % 2 == 0);
    const Solid wall{Solid::Kind::kBox, Solid::kOfMap, {{}, {50, 50, 50}}};
    std::vector<Solid> solids;
    const auto made_anew = [&] {
      std::vector<Solid> all = solids;
      all.push_back(wall);
      return SolidIndex(space, all, 0);
    };
    SolidIndex index = made_anew();
    int rebuilt = 0;
    for (int i = 0; i < 200; ++i) {
      std::vector<Solid> more;
      appendSolids(ballAt(randomPoint(random, space.size() / (seed < 4 ? 1 : 4)), 4), 0, 1, more);
      const bool fits = index.append(more), is_undone = random.below(4) == 0;
      if (is_undone && fits) index.undoAppend();
      if (is_undone) continue;
      solids.push_back(more[0]);
      if (!fits) index = made_anew(), ++rebuilt;
      if (i % 20 != 19) continue;
      ASSERT_EQ(contentOf(index), contentOf(made_anew())) << i;
    }
    EXPECT_LT(rebuilt, 100);
  }
}

}  // namespace
}  // namespace flockd
