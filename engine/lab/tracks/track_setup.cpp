#include "engine/lab/tracks/track_setup.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "common/limits.h"
#include "common/text.h"
#include "engine/lab/output/report.h"
#include "engine/lab/output/statistics.h"
#include "engine/lab/tracks/track_scene.h"
#include "engine/scenario/scenario.h"

namespace flockd {
namespace {

constexpr const char* kAskForRate = "give the frames a second with --fps";

double metresOf(const std::string& unit) {
  const double metres = metresIn(unit).value_or(parseNumber(unit).value_or(0));
  if (metres >= 1e-9 && metres <= 1e6) return metres;
  throw InputError("usage", fmt::format("--unit is '{}'; it must be m, cm, mm, or the metres in "
                                        "one unit as a number from 1e-9 to 1e6",
                                        excerpt(unit)));
}

void requireJuelichUnits(const std::string& path, const TrackFile& file) {
  const char* const ask_for_unit = "give --unit m or --unit cm";
  if (file.source != TrackFile::Source::kJuelich || (file.frame_rate && file.metres_per_unit))
    return;
  throw InputError(
      "usage", path + (file.frame_rate ? fmt::format(" does not state its unit; {}", ask_for_unit)
                       : file.metres_per_unit
                           ? fmt::format(" does not state its frame rate; {}", kAskForRate)
                           : fmt::format(" states neither its unit nor its frame rate; {}, and {}",
                                         ask_for_unit, kAskForRate)));
}

// The frames in a unit of time, if the file's velocities are to agree with its moves.
double rateFromVelocities(const Tracks& tracks) {
  constexpr size_t kEnoughMoves = 10'000;
  std::vector<double> rates;
  tracks.forEachMove([&](const TrackPoint& before, const TrackPoint& after) {
    if (rates.size() == kEnoughMoves || !after.hasVelocity()) return;
    const double distance = length(after.position - before.position);
    const double speed = length(after.velocity.as<double>());
    if (distance > 0 && speed > 0)
      rates.push_back(speed / distance * static_cast<double>(tracks.stride));
  });
  return spreadOf(std::move(rates)).median;
}

// For a file that does not tell it. `dt` is that of the scenario.
double inferFrameRate(const TrackFile& file, double dt, bool is_named,
                      std::vector<std::string>& warnings) {
  const double implied = rateFromVelocities(file.tracks);
  if (file.source == TrackFile::Source::kFlockd) {
    // In one tick an agent moves by exactly its velocity.
    if (file.tracks.stride == 1 && std::abs(implied * dt - 1) > 0.01) return rounded(implied, 4);
    if (file.tracks.stride == 1 || is_named) return 1 / dt;
  }
  if (implied > 1.5 || implied < 1 / 1.5) {
    throw InputError(
        "usage",
        fmt::format("it does not state its frame rate, and its velocities suggest about {}; {}",
                    rounded(implied, 2), kAskForRate));
  }
  warnings.push_back(
      fmt::format("it does not state its frame rate, so times are in frames; {}", kAskForRate));
  return 1;
}

}  // namespace

std::vector<Option> TrackSetup::options() {
  return {
      {"--fps", "F", "The frame rate of the tracks, in frames per second", &frame_rate},
      {"--unit", "m|cm|mm|METRES", "The tracks' unit of length; results are then in metres", &unit},
      {"--from", "FRAME", "The first frame of the tracks to use", &first_frame},
      {"--to", "FRAME", "The last frame of the tracks to use", &last_frame}};
}

TrackFile TrackSetup::read() const {
  const std::optional<double> given = unit.empty() ? std::nullopt : std::optional(metresOf(unit));
  TrackFile file = parseTracks(path, readFile(path, memoryLimit() / 4));
  if (given) file.metres_per_unit = given;
  if (frame_rate) file.frame_rate = frame_rate;
  requireJuelichUnits(path, file);

  Tracks& tracks = file.tracks;
  const int64_t first = tracks.firstFrame(), last = tracks.lastFrame();
  std::erase_if(tracks.points, [&](const TrackPoint& point) {
    const auto frame = static_cast<double>(point.frame);
    return frame < first_frame.value_or(frame) || frame > last_frame.value_or(frame);
  });
  if (tracks.points.empty()) {
    throw InputError("usage", fmt::format("--from and --to leave nothing of {}, whose frames are "
                                          "{} to {}",
                                          path, first, last));
  }
  const double scale = file.metres_per_unit.value_or(1);
  for (TrackPoint& point : tracks.points) {
    point.position = point.position * scale;
    point.velocity = point.velocity * static_cast<float>(scale);
  }
  if (file.torus) file.torus = {file.torus->min * scale, file.torus->max * scale};
  return file;
}

LoadedTracks TrackSetup::prepare(TrackFile file, const Json& scenario, bool is_named) const try {
  const Settings given = settingsOf(scenario);
  LoadedTracks loaded{.are_simulated = file.source == TrackFile::Source::kFlockd,
                      .are_in_metres = file.metres_per_unit.has_value()};
  const double rate = file.frame_rate ? *file.frame_rate
                                      : inferFrameRate(file, given.dt, is_named, loaded.warnings);
  Tracks& tracks = loaded.tracks = std::move(file.tracks);
  tracks.frame_rate = rate;
  if (!(tracks.timeBetweenFrames() >= 1e-9 && tracks.timeBetweenFrames() <= 1e4)) {
    throw InputError("usage", fmt::format("at a frame rate of {}, frames are not from 1e-9 to "
                                          "10000 apart in time; {}",
                                          rate, kAskForRate));
  }

  const bool is_its_torus = (is_named || scenario.contains("world")) && given.space().wraps() &&
                            holds(given.space(), tracks) &&
                            (loaded.are_simulated || crossEdges(tracks));
  const Space space = file.torus ? Space(file.torus->max - file.torus->min, true, file.torus->min)
                      : is_its_torus ? given.space()
                                     : spaceAround(tracks, given);
  if (!space.wraps() && crossEdges(tracks)) {
    loaded.warnings.emplace_back(
        "agents jump from edge to edge; if their world wraps, give its --scenario, or its size "
        "with --set world=[W,H]");
  }
  loaded.settings = settingsForTracks(tracks, space, scenario);

  loaded.had_velocities = std::ranges::any_of(tracks.points, &TrackPoint::hasVelocity);
  tracks.fillInVelocities(space);
  if (std::ranges::none_of(tracks.points, &TrackPoint::hasVelocity))
    throw InputError("bad_value", "no track has three frames in a row, so there is no velocity");
  const bool gives_radius = (is_named && loaded.are_simulated) ||
                            scenario.contains("perception_radius") || scenario.contains("law") ||
                            scenario.contains("species");
  if (!gives_radius) fitPerceptionRadius(loaded.settings, tracks);
  return loaded;
} catch (const InputError& error) {
  throw error.within(path);
}

Json TrackSetup::describe(const LoadedTracks& loaded) const {
  const Tracks& tracks = loaded.tracks;
  return {{"file", path},
          {"count", tracks.count},
          {"points", tracks.points.size()},
          {"dimensions", tracks.dimensions},
          {"first_frame", tracks.firstFrame()},
          {"last_frame", tracks.lastFrame()},
          {"fps", tracks.frame_rate},
          {"unit", loaded.are_in_metres ? "m" : "as in the file"},
          {"velocities", loaded.had_velocities ? "given" : "central differences"}};
}

void TrackSetup::showWarnings(const LoadedTracks& loaded) const {
  for (const std::string& warning : loaded.warnings) warnAbout(path, warning);
}

}  // namespace flockd
