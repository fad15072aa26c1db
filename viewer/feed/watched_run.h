#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "protocol/view/frame.h"
#include "viewer/feed/notices.h"
#include "viewer/model/playhead.h"
#include "viewer/model/scene.h"
#include "viewer/model/series.h"

namespace flockd::viewer {

// The history of one metric. Species have their own series only if there are several.
struct MetricHistory {
  Series of_world;
  std::map<std::string, Series> of_species;
};

// How many times each value occurs.
using Histogram = std::map<uint64_t, uint64_t>;

constexpr const char* kStepTimeSeries = "step time, ms";

// All that a viewer knows of the run that it watches.
struct WatchedRun {
  enum class Link { kWaiting, kLive, kLost, kRecording };

  // Takes a new frame, or sets `error_message` if the bytes are not one.
  void takeFrame(std::span<const uint8_t> bytes, double arrived_at);
  void takeScene(Scene newer);
  void takeMetrics(const Json& reply);

  bool isReady() const { return frame && scene_version > 0; }

  // For a moment after a change of scenario, one of the two is still the old one.
  bool sceneFitsFrame() const { return isReady() && scene.world == frame->world; }

  Link link = Link::kWaiting;
  std::string source;         // the endpoint or the file
  std::string error_message;  // why nothing new is shown; empty when all is well
  bool stalled = false;       // the daemon's answer is late, but it is not yet given up
  bool paused = false;
  bool watch_only = false;
  double tick_rate = 0, target_rate = 0, step_ms = 0;
  uint64_t earliest_tick = 0, latest_tick = 0;  // that a rewind can reach
  std::string undo, redo;                       // the commands that they would take back

  std::unique_ptr<const ViewFrame> frame;
  uint64_t frames_taken = 0;
  Playhead playhead;
  Scene scene;
  uint64_t scene_version = 0;
  uint64_t scenario_number = 0;   // grows when the scene is another scenario, not just an edit
  bool expects_scenario = false;  // this viewer has asked for one, which may look like the last
  std::string opened_file_text;   // the scenario as this viewer first saw it
  DaemonDescription catalogue;
  std::map<std::string, MetricHistory> series;
  std::map<std::string, Histogram> histograms;
  std::optional<Inspection> inspection;
  Notices notices;
};

}  // namespace flockd::viewer
