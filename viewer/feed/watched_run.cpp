#include "viewer/feed/watched_run.h"

#include <algorithm>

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

}  // namespace

void Series::add(double value) {
  values.push_back(static_cast<float>(value));
  if (values.size() > kLength) values.pop_front();
}

void WatchedRun::takeFrame(std::span<const uint8_t> bytes, double arrived_at) {
  try {
    auto newer = std::make_unique<const ViewFrame>(bytes);
    if (frame && newer->tick < frame->tick) series.clear();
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
  if (newer.description != scene.description || newer.world != scene.world ||
      newer.speciesAt(0).law != scene.speciesAt(0).law) {
    ++scenario_number;
    series.clear();
  }
  scene = std::move(newer);
  ++scene_version;
}

void WatchedRun::takeMetrics(const Json& reply) {
  for (const auto& [name, value] : numbersIn(reply.at("metrics"))) series[name].of_world.add(value);
  const Json all_species = reply.value("species", Json());
  for (const auto& [species, metrics] : all_species.items()) {
    for (const auto& [name, value] : numbersIn(metrics)) {
      if (series.contains(name)) series[name].of_species[species].add(value);
    }
  }
  for (const auto& [name, pairs] : reply.at("histograms").items()) {
    if (pairs.is_array()) histograms[name + " histogram"] = pairs.get<Histogram>();
  }
}

}  // namespace flockd::viewer
