#pragma once

#include <optional>
#include <string>
#include <vector>

#include "viewer/feed/player.h"
#include "viewer/feed/remote_control.h"
#include "viewer/feed/watched_run.h"
#include "viewer/model/marks.h"
#include "viewer/tools.h"

namespace flockd::viewer {

struct DisplayOptions {
  Coloring coloring = Coloring::kAutomatic;
  bool trails = false, arrows = false, grid = false, density = false;
  bool turntable = false;  // the camera circles a 3-D world
  bool panels = true, help = false, formulas = false;

  bool operator==(const DisplayOptions&) const = default;
};

// What the user asks to have written. Keys and buttons alike set it, and the frame's end does it.
enum class Export { kNothing, kScreenshot, kMp4, kGif, kScenario };

enum class FileAction { kOpen, kSave };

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

  // Takes on the look, plots and camera that a new scenario asks for.
  void followScene();

  void togglePause();
  void step();
  void restart(bool new_seed);
  void showFlock();
  void zoomCamera(Pixel fixed, double factor);

  // Orbits a 3-D world, unless `pans`, and pans a 2-D one.
  void dragCamera(Pixel by, bool pans);

  WatchedRun watched;
  RemoteControl* live_remote = nullptr;
  Player* player = nullptr;

  Camera camera;
  bool tracks_flock = false;        // as the scenario asks, until the user moves the camera
  DisplayOptions look, asked_look;  // the second is from the command line
  Tool tool = Tool::kAdd;
  ToolSettings tools;
  size_t species = 0;
  std::optional<uint32_t> followed;
  bool camera_follows = true;
  std::vector<std::string> plotted;
  bool plots_open = false;

  double ticks_ahead = 0;
  std::vector<Mark> marks;                 // of the present frame
  Coloring coloring = Coloring::kHeading;  // that they have
  double frame_rate = 0;

  Export wanted_export = Export::kNothing;
  std::optional<FileAction> wanted_dialog;
  bool filming = false;
  bool quitting = false;

 private:
  void adoptView();
  void plotNewGauges();

  uint64_t scenario_number_ = 0;
  SceneView view_;  // the last that was adopted
  std::vector<std::string> known_gauges_;
};

// "running", "paused", "waiting for a daemon" and so on.
std::string stateOf(const WatchedRun& watched);

// Says what the viewer shows, for a task bar or a script.
std::string windowTitle(const Session& session);

}  // namespace flockd::viewer
