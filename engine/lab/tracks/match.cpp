#include "engine/lab/tracks/match.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "common/assignment.h"
#include "common/error.h"
#include "common/geometry.h"
#include "engine/lab/output/statistics.h"
#include "engine/scenario/scenario.h"

namespace flockd {
namespace {

// A flock that starts at random has settled once it has crossed its world a few times.
constexpr double kCrossingsToSettle = 4, kMostTicksToSettle = 10'000;

// A key that is set at the top level is set for each species.
bool isAmong(const std::vector<std::string>& set_keys, const std::string& key) {
  return std::ranges::any_of(set_keys, [&](const std::string& own) {
    return key == own || (key.starts_with("species.") && key.ends_with("." + own));
  });
}

bool leadsSomewhere(const Settings& settings) {
  return std::ranges::any_of(settings.species,
                             [](const Species& one) { return one.goal.has_value(); });
}

}  // namespace

Match::Match(const TrackSetup& setup, TrackFile file, const Json& scenario)
    : setup_(setup),
      loaded_(setup.prepare(std::move(file), scenario, /*is_named=*/true)),
      wanted_(distributionsOf(loaded_.tracks, loaded_.settings)) {
  setup.showWarnings(loaded_);
  if (scales().speed > 0 && scales().distance > 0) return;
  throw InputError(
      "bad_value",
      setup.path + ": a fit needs two or more agents that move, in four frames in a row");
}

TrackScales Match::scales() const {
  const auto average = [&](const char* metric) {
    return wanted_.contains(metric) ? wanted_.at(metric).average : 0;
  };
  return {average("mean_speed"), average("mean_nearest_distance")};
}

void Match::adapt(Json& scenario, const std::vector<std::string>& set_keys) {
  const Json keys = keysFromTracks(loaded_, scales(), scenario, isAmong(set_keys, "world"));
  for (const auto& [key, value] : keys.items()) {
    if (isAmong(set_keys, key) && !value.is_null()) continue;
    setKey(scenario, key, value);
    taken_[key] = value;
  }
  if (settingsOf(scenario).space().dimensions() == loaded_.tracks.dimensions) return;
  throw InputError("bad_value", fmt::format("{} is {}-D, and the scenario's world is not",
                                            setup_.path, loaded_.tracks.dimensions));
}

std::vector<std::string> Match::usualRanges(const Json& scenario,
                                            const std::vector<std::string>& set_keys) const {
  std::vector<std::string> ranges = rangesFromTracks(scales(), scenario);
  std::erase_if(ranges, [&](const std::string& range) {
    return isAmong(set_keys, range.substr(0, findEquals(range)));
  });
  if (ranges.empty()) throw InputError("usage", "name the keys to fit with --vary");
  return ranges;
}

void Match::plan(const Json& scenario, std::optional<uint64_t> steps,
                 std::optional<uint64_t> window) {
  const Settings settings = settingsOf(scenario);
  const Tracks& tracks = loaded_.tracks;
  const auto ticks_in = [&](double time) {
    return static_cast<uint64_t>(std::clamp(std::round(time / settings.dt), 0.0, 1e15));
  };
  const auto ticks_to = [&](int64_t frame) {
    return ticks_in(static_cast<double>(frame) / tracks.frame_rate);
  };
  const uint64_t every = std::max<uint64_t>(ticks_to(tracks.stride), 1);
  uint64_t length = ticks_to(tracks.lastFrame() - tracks.firstFrame());
  uint64_t start = loaded_.are_simulated ? ticks_to(tracks.firstFrame()) : 0;
  if (!loaded_.are_simulated && !leadsSomewhere(settings) && !steps) {
    const double crossing = longestSide(settings.world) / scales().speed;
    start = ticks_in(std::min(kCrossingsToSettle * crossing, kMostTicksToSettle * settings.dt));
    length = std::max(start, Filming::kMostClips * every);
  }
  const uint64_t last = steps.value_or(start + window.value_or(length));
  filming_ = {last - std::min(last, window.value_or(length)), last, every, loaded_.had_velocities};
  if (last - filming_.first_tick >= (filming_.framesInAClip() - 1) * every) return;
  throw InputError("usage", fmt::format("--steps and --average must be at least {}, to show a turn",
                                        (filming_.framesInAClip() - 1) * every));
}

Json Match::report(std::span<const Distributions> runs) const {
  Json report = {{"tracks", setup_.describe(loaded_)},
                 {"from_tracks", taken_},
                 {"ticks", {filming_.first_tick, filming_.last_tick}}};
  const Distributions model = pooled(runs);
  for (const auto& [name, wanted] : wanted_) {
    std::vector<double> averages;
    for (const Distributions& run : runs) {
      if (run.contains(name)) averages.push_back(run.at(name).average);
    }
    const Spread spread = spreadOf(std::move(averages));
    const double made = model.contains(name) ? model.at(name).average : NAN;
    report["metrics"][name] = {{"tracks", wanted.average},
                               {"model", made},
                               {"ratio", made / wanted.average},
                               {"model_min", spread.min},
                               {"model_max", spread.max}};
  }
  return report;
}

void Match::plot(const std::string& path, std::span<const Distributions> runs) const {
  const std::string name = std::filesystem::path(setup_.path).filename();
  writePlot(path, name + " and the fitted model", distributionPanels(pooled(runs), wanted_));
}

}  // namespace flockd
