#include "viewer/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "viewer/model/framing.h"
#include "viewer/model/numbers.h"

namespace flockd::viewer {
namespace {

// Those for people are in metres and seconds.
ToolSettings toolSettingsFor(const Scene& scene) {
  const SceneSpecies& species = scene.speciesAt(0);
  if (species.isPerson()) return {.thickness = 0.2, .door_width = 1, .density = 1, .rate = 1};
  const double thickness = roundLength(std::max(scene.world.x, scene.world.y) / 100);
  const double spacing = std::max(species.separation_radius, thickness / 10);
  return {.thickness = thickness,
          .door_width = 6 * thickness,
          .density = roundedToDigits(1 / (spacing * spacing), 2),
          .rate = roundedToDigits(std::max(species.max_speed / spacing, 1e-3), 1)};
}

std::vector<std::string> firstPlotsOf(const Scene& scene) {
  if (!scene.view.plots.empty()) return scene.view.plots;
  if (scene.speciesAt(0).isPerson()) return {"count", "mean_speed"};
  return {"polarization", "mean_neighbors", kStepTimeSeries};
}

}  // namespace

void Session::followScene() {
  const Scene& scene = watched.scene;
  if (draws(tool) && camera.hasDepth()) tool = Tool::kAdd;
  const bool is_new = scenario_number_ != watched.scenario_number;
  scenario_number_ = watched.scenario_number;
  if (is_new) {
    tools = toolSettingsFor(scene);
    species = 0;
  }
  if (is_new || view_ != scene.view) adoptView();
  plotNewGauges();
}

void Session::adoptView() {
  view_ = watched.scene.view;
  for (const auto& [name, overlay] : {std::pair{"trails", &DisplayOptions::trails},
                                      {"arrows", &DisplayOptions::arrows},
                                      {"grid", &DisplayOptions::grid},
                                      {"density", &DisplayOptions::density},
                                      {"orbit", &DisplayOptions::turntable}})
    look.*overlay = asked_look.*overlay || std::ranges::count(view_.overlays, name) > 0;
  look.coloring = asked_look.coloring;
  plotted = firstPlotsOf(watched.scene);
  known_gauges_.clear();
  for (const SceneThing& gauge : watched.scene.gauges) {
    if (!view_.plots.empty()) known_gauges_.push_back(gauge.name);
  }
  tracks_flock = view_.framing != Framing::kWorld;
  frameFirst(*watched.frame, watched.scene, camera);
}

void Session::plotNewGauges() {
  constexpr size_t kMostPlotsUnasked = 8;
  std::vector<std::string> names;
  for (const SceneThing& gauge : watched.scene.gauges) names.push_back(gauge.name);
  if (names == known_gauges_) return;
  const auto metrics_of = [](const std::string& gauge) { return "gauges." + gauge + "."; };
  for (const std::string& known : known_gauges_) {
    if (std::ranges::count(names, known) > 0) continue;
    std::erase_if(plotted,
                  [&](const std::string& name) { return name.starts_with(metrics_of(known)); });
  }
  for (const SceneThing& gauge : watched.scene.gauges) {
    if (std::ranges::count(known_gauges_, gauge.name) == 0 && plotted.size() < kMostPlotsUnasked)
      plotted.push_back(metrics_of(gauge.name) +
                        (gauge.shape.points.size() == 2 ? "crossed" : "density"));
  }
  known_gauges_ = std::move(names);
}

void Session::togglePause() {
  if (player) player->togglePause();
  if (remote()) remote()->togglePause();
}

void Session::step() {
  if (player) player->stepFrame();
  if (remote()) remote()->step();
}

void Session::restart(bool new_seed) {
  if (player) player->seek(0);
  if (remote()) remote()->restart(new_seed);
}

void Session::showFlock() {
  if (watched.frame) frameFlock(*watched.frame, 2 * chosenSpecies().separation_radius, camera);
}

void Session::zoomCamera(Pixel fixed, double factor) {
  tracks_flock = false;
  camera.zoomAt(fixed, factor);
}

void Session::dragCamera(Pixel by, bool pans) {
  tracks_flock = tracks_flock && camera.hasDepth() && !pans && view_.framing == Framing::kFlock;
  if (camera.hasDepth() && !pans) return camera.orbit(by);
  camera_follows = false;
  camera.pan(by);
}

std::string stateOf(const WatchedRun& watched) {
  switch (watched.link) {
    case WatchedRun::Link::kWaiting: return "waiting for a daemon";
    case WatchedRun::Link::kLost: return "daemon lost";
    case WatchedRun::Link::kRecording: return watched.paused ? "paused" : "playing";
    case WatchedRun::Link::kLive: break;
  }
  if (watched.stalled) return "no answer";
  if (!watched.error_message.empty()) return "snapshot refused";
  if (!watched.isReady()) return "connecting";
  return watched.paused ? "paused" : "running";
}

std::string windowTitle(const Session& session) {
  const WatchedRun& watched = session.watched;
  std::string title = "flockview: " + stateOf(watched);
  if (!watched.isReady()) return title;
  title += fmt::format(", {} agent{}", groupedDigits(watched.frame->count),
                       watched.frame->count == 1 ? "" : "s");
  if (watched.paused) title += fmt::format(", tick {}", watched.frame->tick);
  if (watched.inspection) title += fmt::format(", inspecting agent {}", watched.inspection->id);
  return title;
}

}  // namespace flockd::viewer
