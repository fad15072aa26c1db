#include <fmt/core.h>

#include "common/error.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/safety/fence.h"
#include "engine/sim/show/changes.h"
#include "engine/sim/state/model.h"
#include "engine/sim/terrain/walls.h"

namespace flockd {
namespace {

// In min_distance. It is kept where there is room, so that curves fitted to the flight are safe
// too.
constexpr double kSpare = 0.02;
constexpr int kChords = 32;

// The least squared distances between two drones.
struct Closest {
  double before = INFINITY, after = INFINITY, on_straight_ways = INFINITY;
};

Closest closestOf(Ways ways) {
  Closest least;
  for (size_t i = 0; i < ways.from.size(); ++i) {
    stopIfAbandoned();
    for (size_t j = 0; j < i; ++j) {
      const Vec3 a = ways.from[i] - ways.from[j], b = ways.to[i] - ways.to[j];
      const double aa = dot(a, a), bb = dot(b, b), ab = dot(a, b);
      least.before = std::min(least.before, aa);
      least.after = std::min(least.after, bb);
      // They are closest between the ends, and may be closer than any so far.
      const double area2 = aa * bb - ab * ab, base2 = aa + bb - 2 * ab;
      if (area2 < least.on_straight_ways * base2 && ab < std::min(aa, bb))
        least.on_straight_ways = area2 / base2;
    }
  }
  return least;
}

// With the spread k, the offset between two drones is a (1 - s)(1 + k s) + b s (1 + k (1 - s)), if
// it is a before and b after. The pairing makes dot(a, b) >= 0. So at k = 1 it is never shorter
// than the shorter of a and b.
double spreadFor(Ways ways, double min_distance) {
  const Closest least = closestOf(ways);
  const double wanted = (1 + kSpare) * min_distance;
  const double needed = std::min({wanted * wanted, least.before, least.after}) * (1 - 1e-9);
  if (least.on_straight_ways >= needed) return 0;
  if (needed < wanted * wanted * (1 - 2e-9)) return 1;
  for (int tenths = 1; tenths < 10; ++tenths) {
    const double k = tenths / 10.0;
    bool is_enough = true;
    for (int step = 0; step <= 1000; ++step) {
      const double s = step / 1000.0, of_a = (1 - s) * (1 + k * s), of_b = s * (1 + k * (1 - s));
      is_enough &= of_a * of_a * least.before + of_b * of_b * least.after >= needed;
    }
    if (is_enough) return k;
  }
  return 1;
}

// Under the middle of all ways, so that spreading from it takes nobody downwards.
Vec3 footOf(Ways ways) {
  Vec3 sum;
  double lowest = INFINITY;
  for (size_t i = 0; i < ways.from.size(); ++i) {
    sum += (ways.from[i] + ways.to[i]) / 2;
    lowest = std::min({lowest, ways.from[i].z, ways.to[i].z});
  }
  sum = sum / static_cast<double>(ways.from.size());
  return {sum.x, sum.y, lowest};
}

bool isWayClear(const Model& model, const Change& change, Vec3 from, Vec3 to) {
  const Vec3 bend = change.bendOf(from, to);
  const int chords = bend == Vec3{} ? 2 : kChords;
  const double clearance =
      kSpare * *model.settings.safety.min_distance + length(bend) / (2 * kChords * kChords);
  const Walls walls(model.space, model.terrain.get());
  const auto point = [&](int chord) { return change.pointAt(from, to, 1.0 * chord / chords); };
  for (int chord = 0; chord < chords; ++chord) {
    // A fence is convex in 3-D, and the way lies between the straight line and these points.
    const double share = 1.0 * chord / chords;
    if (!model.fence->contains(point(chord) + bend * (2 * share * (1 - share) / (kChords - 1))))
      return false;
    // From the ends inwards, since an end may be nearer to a wall than the clearance.
    const int outer = 2 * chord < chords ? chord : chord + 1, inner = 2 * chord + 1 - outer;
    if (model.terrain && !walls.letThrough(point(outer), point(inner) - point(outer), clearance))
      return false;
  }
  return true;
}

// It looks at `suspect` first.
std::optional<size_t> blockedDrone(const Model& model, Ways ways, const Change& change,
                                   size_t suspect) {
  for (size_t step = 0; step < ways.from.size(); ++step) {
    stopIfAbandoned();
    const size_t drone = (suspect + step) % ways.from.size();
    if (!isWayClear(model, change, ways.from[drone], ways.to[drone])) return drone;
  }
  return std::nullopt;
}

// To the faces, edges and corners of a cube, the highest first.
std::vector<Vec3> detourDirections() {
  std::vector<Vec3> directions;
  for (const double z : {1, 0, -1}) {
    for (const double y : {0, 1, -1}) {
      for (const double x : {0, 1, -1}) {
        if (Vec3{x, y, z} != Vec3{}) directions.push_back(unit(Vec3{x, y, z}));
      }
    }
  }
  return directions;
}

}  // namespace

void shapeChange(const Model& model, Ways ways, Change& change) {
  const double min_distance = *model.settings.safety.min_distance;
  change.center = footOf(ways);
  change.spread = spreadFor(ways, min_distance);
  const std::optional<size_t> first = blockedDrone(model, ways, change, 0);
  if (!first) return;
  std::optional<size_t> blocked = first;
  // NOLINTNEXTLINE(cert-flp30-c, clang-analyzer-security.FloatLoopCounter): a geometric series
  for (double size = min_distance; size < 2 * length(model.space.size()); size *= 1.2) {
    for (const Vec3& direction : detourDirections()) {
      change.detour = direction * size;
      blocked = blockedDrone(model, ways, change, *blocked);
      if (!blocked) return;
    }
  }
  throw InputError(
      "unsafe",
      fmt::format("{} would take drone {} out of the geofence, or through a no-fly zone or an "
                  "obstacle, and no single arc leads the fleet around it. {}",
                  change.name, *first,
                  change.spread > 0 ? "Its points are so close that the fleet must spread out on "
                                      "the way: give it more room, or put them 1.5 times "
                                      "'safety.min_distance' apart"
                                    : "Move a figure, or put another before it"));
}

}  // namespace flockd
