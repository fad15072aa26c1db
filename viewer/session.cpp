#include "viewer/session.h"

#include <fmt/core.h>

#include "viewer/model/numbers.h"

namespace flockd::viewer {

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
  const std::optional<Box> flock = watched.frame ? boxAroundFlock(*watched.frame) : std::nullopt;
  if (!flock) return camera.showWorld();
  const double room =
      std::max(0.1 * length(flock->max - flock->min), 2 * chosenSpecies().separation_radius);
  const Vec3 margin{room, room, camera.hasDepth() ? room : 0};
  camera.show({flock->min - margin, flock->max + margin});
}

void Session::dragCamera(Pixel by, bool pans) {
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
