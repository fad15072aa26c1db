#include "engine/lab/tracks/keys_from_tracks.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/geometry.h"
#include "common/json.h"
#include "engine/lab/output/statistics.h"
#include "engine/lab/tracks/track_scene.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/values.h"
#include "engine/sim/measure/gauges.h"

namespace flockd {
namespace {

// Then its world is the user's own work, or has things in it that could not be moved.
bool hasScenery(const Json& scenario) {
  const auto is_given = [&](const char* key) { return scenario.contains(key); };
  return std::ranges::any_of(std::array{"arena", "floor_plan", "map", "obstacles", "goals",
                                        "sources", "zones", "gauges", "start", "home"},
                             is_given);
}

bool suitsTracks(const Space& space, const LoadedTracks& loaded) {
  if (!holds(space, loaded.tracks)) return false;
  if (loaded.are_simulated) return true;
  if (space.wraps()) return loaded.settings.space().wraps();
  const Box bounds = loaded.tracks.bounds();
  return 4 * longestSide(bounds.max - bounds.min) >= longestSide(space.size());
}

// Nearly the smallest, by Badoiu and Clarkson's steps towards the farthest point.
Shape ballAround(const Tracks& tracks) {
  constexpr size_t kSteps = 200, kMostLookedAt = 20'000;
  const auto farthest = [&](Vec3 from, size_t skip) {
    Vec3 way;
    for (size_t i = 0; i < tracks.points.size(); i += skip) {
      const Vec3 offset = tracks.points[i].position - from;
      if (dot(offset, offset) > dot(way, way)) way = offset;
    }
    return way;
  };
  Vec3 center = tracks.points[0].position;
  for (size_t step = 2; step < kSteps; ++step)
    center +=
        farthest(center, tracks.points.size() / kMostLookedAt + 1) / static_cast<double>(step);
  return {.center = center, .radius = length(farthest(center, 1))};
}

// A ball, unless a box is clearly smaller: animals seldom visit all of a round tank.
Json arenaAround(const Tracks& tracks, double margin) {
  const auto point = [&](Vec3 at) {
    for (int axis = 0; axis < 3; ++axis) at[axis] = margin * std::round(at[axis] / margin);
    return toJson({rounded(at.x, 12), rounded(at.y, 12), rounded(at.z, 12)}, tracks.dimensions);
  };
  const Shape ball = ballAround(tracks);
  const Box box = tracks.bounds();
  const Vec3 margins{margin, margin, margin};
  if (0.8 * sizeOf(ball, tracks.dimensions) >
      sizeOf({.kind = Shape::Kind::kBox, .box = box}, tracks.dimensions)) {
    return {{"shape", "box"}, {"min", point(box.min - margins)}, {"max", point(box.max + margins)}};
  }
  return {{"shape", tracks.dimensions == 2 ? "circle" : "sphere"},
          {"center", point(ball.center)},
          {"radius", rounded(ball.radius + margin, 4)}};
}

// The most of one species, or of all, that one frame has.
uint64_t mostAtOnce(const Tracks& tracks, std::optional<uint32_t> species) {
  uint64_t most = 0, count = 0;
  for (size_t i = 0; i < tracks.points.size(); ++i) {
    const TrackPoint& point = tracks.points[i];
    if (i > 0 && point.frame != tracks.points[i - 1].frame) count = 0;
    count += point.species == species.value_or(point.species) ? 1 : 0;
    most = std::max(most, count);
  }
  return most;
}

// Before a species' key. One that the scenario lists may override the top level.
std::string prefixOf(const Species& species, const Json& scenario) {
  return scenario.contains("species") ? "species." + species.name + "." : "";
}

void addCounts(const Tracks& tracks, const Settings& settings, const Json& scenario, Json& keys) {
  // Where agents come and go, the tracks do not tell how many there were at the start.
  if (!settings.scenery.sources.empty() || scenario.contains("timeline")) return;
  for (const Species& species : settings.species) {
    const size_t index = std::ranges::find(tracks.species, species.name) - tracks.species.begin();
    const std::string key = prefixOf(species, scenario) + "count";
    if (settings.species.size() == 1) keys[key] = mostAtOnce(tracks, std::nullopt);
    if (settings.species.size() > 1 && index < tracks.species.size())
      keys[key] = mostAtOnce(tracks, index);
  }
}

struct UsualRange {
  const char* key;
  double low, high;
};

std::vector<UsualRange> usualRangesOf(const LawFacts& law, TrackScales scales, double dt) {
  const auto [speed, distance] = scales;
  const double force = speed * speed / distance;
  const double noise = 2 * std::sqrt(speed * dt / distance);  // a random walk of the heading
  if (law.has_body) return {{"max_speed", 0.6, 2}, {"time_gap", 0.2, 1.5}};
  if (law.has_constant_speed) {
    return {{"max_speed", 0.8 * speed, 1.5 * speed},
            {"perception_radius", distance / 2, 10 * distance},
            {"separation_radius", 0, 1.5 * distance},
            {"alignment_radius", distance / 2, 6 * distance},
            {"noise", 0, noise},
            {"max_turn_rate", 0, 90 * speed / distance},
            {"look_ahead", 0, 6 * distance}};
  }
  return {{"max_speed", 0.9 * speed, 2 * speed},
          {"perception_radius", distance, 8 * distance},
          {"separation_radius", distance / 4, 2 * distance},
          {"max_force", 0, force / 2},
          {"weights.alignment", 0, 2},
          {"weights.cohesion", 0, 2},
          {"noise", 0, noise / 2},
          {"look_ahead", 0, 6 * distance}};
}

}  // namespace

Json keysFromTracks(const LoadedTracks& loaded, TrackScales scales, const Json& scenario,
                    bool keeps_world) {
  const Tracks& tracks = loaded.tracks;
  const Settings settings = settingsOf(scenario);
  Json keys = Json::object();
  addCounts(tracks, settings, scenario, keys);
  const bool has_own_tick = std::ranges::any_of(
      settings.species, [](const Species& one) { return factsOf(one.law).dt > 0; });
  if (!scenario.contains("dt") && !has_own_tick)
    keys["dt"] = loaded.are_simulated ? 1 / tracks.frame_rate : tracks.timeBetweenFrames();
  if (keeps_world || hasScenery(scenario) || suitsTracks(settings.space(), loaded)) return keys;

  for (const char* key : {"world", "origin", "boundary_mode"}) {
    if (scenario.contains(key)) keys[key] = nullptr;
  }
  keys["arena"] = arenaAround(tracks, rounded(scales.distance / 10, 1));
  for (const auto& [key, value] :
       {std::pair{"max_speed", scales.speed},
        {"perception_radius", 3 * scales.distance},
        {"max_force", scales.speed * scales.speed / scales.distance / 5}}) {
    if (!scenario.contains(key) && !has_own_tick) keys[key] = rounded(value, 3);
  }
  return keys;
}

std::vector<std::string> rangesFromTracks(TrackScales scales, const Json& scenario) {
  const Settings settings = settingsOf(scenario);
  std::vector<std::string> ranges;
  const auto add = [&](const std::string& key, double one, double other) {
    ranges.push_back(fmt::format("{}={}:{}", key, rounded(std::min(one, other), 3),
                                 rounded(std::max(one, other), 3)));
  };
  for (const auto& [name, value] : settings.variables) {
    if (value != 0 && scenario["variables"][name].is_number())
      add("variables." + name, value / 4, value * 4);
  }
  if (!ranges.empty()) return ranges;
  const Species& species = settings.species[0];
  const LawFacts& law = factsOf(species.law);
  const auto is_read_by = [](const char* key) {
    return [key](const LawFacts& facts) { return facts.reads(key); };
  };
  for (const auto& [key, low, high] : usualRangesOf(law, scales, settings.dt)) {
    const bool is_of_all_laws = std::ranges::none_of(lawFacts(), is_read_by(key));
    const bool has_nothing_ahead = key == std::string_view("look_ahead") && !settings.arena;
    if ((is_of_all_laws || law.reads(key)) && !has_nothing_ahead)
      add(prefixOf(species, scenario) + key, low, high);
  }
  return ranges;
}

}  // namespace flockd
