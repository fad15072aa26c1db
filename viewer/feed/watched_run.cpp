#include "viewer/feed/watched_run.h"

#include <algorithm>
#include <utility>

#include "common/error.h"
#include "common/json.h"

namespace flockd::viewer {
namespace {

// A point, such as the centroid, gives a number for each axis.
std::map<std::string, double> numbersIn(const Json& metrics) {
  std::map<std::string, double> numbers;
  for (const auto& [name, value] : metrics.items()) {
    if (value.is_number()) numbers[name] = value;
    for (size_t axis = 0; value.is_array() && axis < std::min<size_t>(3, value.size()); ++axis) {
      numbers[name + ' ' + "xyz"[axis]] = value[axis];
    }
  }
  return numbers;
}

// Frames that are further apart do not tell when it happened.
bool hasJustEmptied(const ViewFrame& before, const ViewFrame& now) {
  constexpr uint64_t kMostTicksBetween = 10;
  return before.count > 0 && now.count == 0 && !now.paused && now.tick > before.tick &&
         now.tick <= before.tick + kMostTicksBetween && now.revision == before.revision;
}

}  // namespace

void WatchedRun::takeFrame(std::span<const uint8_t> bytes, double arrived_at) {
  try {
    auto newer = std::make_unique<const ViewFrame>(bytes);
    if (frame && hasJustEmptied(*frame, *newer))
      notices.tell("all are out at time " + scene.view.timeText(newer->time));
    frame = std::move(newer);
  } catch (const InputError& error) {
    if (error_message != error.what()) notices.warn(error.what());
    error_message = error.what();
    return;
  }
  error_message.clear();
  ++frames_taken;
  if (link != Link::kRecording) paused = frame->paused;
  playhead.arrive(frame->tick, paused, arrived_at);
}

void WatchedRun::takeScene(Scene newer) {
  if (std::exchange(expects_scenario, false) || scene_version == 0 ||
      newer.description != scene.description || newer.world != scene.world) {
    ++scenario_number;
    opened_file_text = newer.file_text;
    series.clear();
  }
  scene = std::move(newer);
  ++scene_version;
}

void WatchedRun::takeMetrics(const Json& reply) {
  const std::map<std::string, double> of_world = numbersIn(reply.at("metrics"));
  const double time = reply["metrics"].value("time", frame ? frame->time : 0);
  for (const auto& [name, value] : of_world) series.try_emplace(name);
  series.erase("time");
  std::map<std::string, std::map<std::string, double>> of_species;
  const Json all_species = reply.value("species", Json());
  for (const auto& [species, metrics] : all_species.items())
    of_species[species] = numbersIn(metrics);

  // A metric that has lost its value gets a gap.
  for (auto& [name, history] : series) {
    if (name == kStepTimeSeries) continue;
    const auto value_in = [&wanted = name](const auto& numbers) {
      return numbers.contains(wanted) ? numbers.at(wanted) : NAN;
    };
    history.of_world.add(time, value_in(of_world), paused);
    for (const auto& [species, numbers] : of_species) {
      if (numbers.contains(name) || history.of_species.contains(species))
        history.of_species[species].add(time, value_in(numbers), paused);
    }
  }
  for (const auto& [name, pairs] : reply.at("histograms").items()) {
    if (pairs.is_array()) histograms[name + " histogram"] = pairs.get<Histogram>();
  }
}

}  // namespace flockd::viewer
