#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "viewer/feed/player.h"
#include "viewer/feed/remote_control.h"
#include "viewer/feed/watched_run.h"
#include "viewer/model/marks.h"

namespace flockd::viewer {

enum class Tool { kAdd, kObstacle, kErase, kFood, kAttract, kRepel, kPredator, kGoal, kInspect };

struct DisplayOptions {
  Coloring coloring = Coloring::kAutomatic;
  bool trails = false, arrows = false, grid = false;
  bool turntable = false;  // the camera circles a 3-D world
  bool panels = true, help = false;

  bool operator==(const DisplayOptions&) const = default;
};

// What the user asks to have written. Keys and buttons alike set it, and the frame's end does it.
enum class Export { kNothing, kScreenshot, kMp4, kGif, kScenario };

// One viewer's state, which its keys, tools and panels share. It needs no window.
struct Session {
  // Null unless there is a daemon that takes this viewer's commands.
  RemoteControl* remote() const {
    const bool commands = watched.link == WatchedRun::Link::kLive && !watched.watch_only;
    return commands && watched.isReady() ? live_remote : nullptr;
  }

  InterpolatedFrame moment() const { return {*watched.frame, ticks_ahead}; }

  const SceneSpecies& chosenSpecies() const {
    return watched.scene.speciesAt(species < watched.scene.species.size() ? species : 0);
  }

  void togglePause();
  void step();
  void restart(bool new_seed);
  void showFlock();

  // Orbits a 3-D world, unless `pans`, and pans a 2-D one.
  void dragCamera(Pixel by, bool pans);

  WatchedRun watched;
  RemoteControl* live_remote = nullptr;
  Player* player = nullptr;

  Camera camera;
  DisplayOptions look;
  Tool tool = Tool::kAdd;
  size_t species = 0;
  std::optional<uint32_t> followed;
  bool camera_follows = true;
  std::set<std::string> plotted{"polarization", "mean_neighbors", kStepTimeSeries};
  bool plots_open = false;

  double ticks_ahead = 0;
  std::vector<Mark> marks;                 // of the present frame
  Coloring coloring = Coloring::kHeading;  // that they have
  double frame_rate = 0;

  Export wanted_export = Export::kNothing;
  bool filming = false;
  bool quitting = false;
};

// "running", "paused", "waiting for a daemon" and so on.
std::string stateOf(const WatchedRun& watched);

// Says what the viewer shows, for a task bar or a script.
std::string windowTitle(const Session& session);

}  // namespace flockd::viewer
