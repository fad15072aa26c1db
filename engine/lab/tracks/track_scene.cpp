#include "engine/lab/tracks/track_scene.h"

#include <algorithm>

#include "common/geometry.h"
#include "engine/lab/output/statistics.h"
#include "engine/scenario/plan.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/values.h"
#include "engine/sim/measure/tracked_world.h"

namespace flockd {

bool holds(const Space& space, const Tracks& tracks) {
  const Box bounds = tracks.bounds();
  return space.dimensions() == tracks.dimensions && space.contains(space.fromUser(bounds.min)) &&
         space.contains(space.fromUser(bounds.max));
}

bool crossEdges(const Tracks& tracks) {
  const Box bounds = tracks.bounds();
  const Vec3 sides = bounds.max - bounds.min;
  // A tracker that mixes up two animals makes jumps too, but seldom such long ones.
  size_t moves = 0, jumps = 0;
  tracks.forEachMove([&](const TrackPoint& before, const TrackPoint& after) {
    const Vec3 move = after.position - before.position;
    ++moves;
    jumps += std::abs(move.x) > 0.9 * sides.x || std::abs(move.y) > 0.9 * sides.y ? 1 : 0;
  });
  return jumps > 0 && jumps < moves / 10;
}

Space spaceAround(const Tracks& tracks, const Settings& settings) {
  Box box = tracks.bounds();
  for (const Gauge& gauge : settings.gauges) {
    const Box more =
        gauge.line ? boxAround((*gauge.line)[0], (*gauge.line)[1]) : boundsOf(gauge.area);
    box = unionOf(box, {settings.origin + more.min, settings.origin + more.max});
  }
  const double margin = std::max(longestSide(box.max - box.min) / 100, 1e-3);
  Vec3 size, origin;
  for (int axis = 0; axis < tracks.dimensions; ++axis) {
    size[axis] = box.max[axis] - box.min[axis] + 2 * margin;
    origin[axis] = box.min[axis] - margin;
  }
  return {size, false, origin};
}

Settings settingsForTracks(const Tracks& tracks, const Space& space, const Json& scenario) {
  const std::vector<Species> given = settingsOf(scenario).species;
  Json bare = {{"world", toJson(space.size(), space.dimensions())},
               {"origin", toJson(space.origin(), space.dimensions())},
               {"boundary_mode", space.wraps() ? "wrapping" : "bounce"},
               {"dt", tracks.timeBetweenFrames()},
               {"count", 0},
               {"max_speed", 0}};
  for (const char* key : {"variables", "gauges"}) {
    if (scenario.contains(key)) bare[key] = scenario[key];
  }
  for (const std::string& name : tracks.species.empty() ? Names{given[0].name} : tracks.species) {
    const auto found = std::ranges::find(given, name, &Species::name);
    bare["species"].push_back(
        {{"name", name.empty() ? "unnamed" : name},
         {"perception_radius", (found == given.end() ? given[0] : *found).perception_radius}});
  }
  return settingsOf(bare);
}

void fitPerceptionRadius(Settings& settings, const Tracks& tracks) {
  constexpr int64_t kFramesLookedAt = 9;
  const auto set_radius = [&](double radius) {
    for (Species& species : settings.species) species.perception_radius = radius;
  };
  Tracks few = {.count = tracks.count, .species = tracks.species};
  const auto is_earlier = [](const TrackPoint& a, const TrackPoint& b) {
    return a.frame < b.frame;
  };
  for (int64_t i = 1; i <= kFramesLookedAt; ++i) {
    const TrackPoint& point = tracks.points[tracks.points.size() * i / (kFramesLookedAt + 1)];
    if (!few.points.empty() && few.lastFrame() == point.frame) continue;
    const auto [first, end] =
        std::equal_range(tracks.points.begin(), tracks.points.end(), point, is_earlier);
    few.points.insert(few.points.end(), first, end);
  }
  set_radius(0);
  Passes passes = kNoPasses;
  passes.neighbors = true;
  std::vector<double> distances;
  for (TrackedWorld world(settings, few); world.next();)
    distances.push_back(world.measure(passes).world.mean_nearest_distance);
  const double nearest = spreadOf(std::move(distances)).median;
  set_radius(std::isnan(nearest) ? 0 : rounded(3 * nearest, 2));
}

}  // namespace flockd
