#include <algorithm>

#include "common/command_line.h"
#include "common/error.h"
#include "common/printer.h"
#include "viewer/viewer.h"

namespace flockd::viewer {
namespace {

constexpr const char* kViewerExamples = R"(Examples:
  flockview                                    watch the daemon on this machine; H shows the keys
  flockview run.rec                            play what `flockctl record` wrote
  flockview --bare --video flock.gif --frames 100)";

void addLookOptions(CLI::App& app, ViewerOptions& options) {
  app.option_defaults()->group("Look");
  const auto resize = [&](const std::array<unsigned, 2>& size) {
    options.width = size[0];
    options.height = size[1];
  };
  app.add_option_function<std::array<unsigned, 2>>("--size", resize,
                                                   "The size of the window; 1280x800 by default")
      ->delimiter('x')
      ->option_text("WxH")
      ->check(CLI::Range(64, 8192));
  const auto color = [&](const std::string& name) {
    options.look.coloring =
        Coloring(std::ranges::find(kColoringNames, name) - kColoringNames.begin());
  };
  const std::vector<std::string> colorings(kColoringNames.begin(), kColoringNames.end());
  app.add_option_function<std::string>("--color", color, "What the agents' colour shows")
      ->transform(CLI::IsMember(colorings, CLI::ignore_case));
  app.add_flag("--trails", options.look.trails, "Draw where each agent has been");
  app.add_flag("--arrows", options.look.arrows, "Draw velocities");
  app.add_flag("--grid", options.look.grid, "Draw a grid of one perception radius");
  app.add_flag("--density", options.look.density, "Tint the ground by the density of the crowd");
  app.add_flag("--orbit", options.look.turntable, "Orbit a 3-D world");
  app.add_flag("--bare{false}", options.look.panels, "Hide the panels");
  app.add_flag("--fit", options.shows_flock, "Start on the flock, not the whole world");
  app.add_option("--zoom", options.zoom, "Start zoomed in by this factor")
      ->option_text("FACTOR")
      ->check(between(0.25, 1e6));
  app.add_option("--ui-scale", options.ui_scale,
                 "The scale of text; by default it depends on the window's size")
      ->option_text("FACTOR")
      ->check(between(0.5, 4.0));
  app.add_option("--fps", options.frame_rate, "Draw at most N frames per second")
      ->option_text("N")
      ->check(between(0.5, 1000.0));
}

void addOutputOptions(CLI::App& app, ViewerOptions& options) {
  app.option_defaults()->group("Output");
  auto* frames =
      app.add_option("--frames", options.frames, "Draw N frames, print a report, and quit")
          ->option_text("N")
          ->check(CLI::Range(1, 1'000'000'000));
  app.add_option("--screenshot", options.screenshot, "Save the last frame as a PNG, and quit")
      ->option_text("FILE");
  app.add_option("--video", options.video, "Save the frames as an MP4 or a GIF; needs --frames")
      ->option_text("FILE")
      ->needs(frames);
  app.add_flag("--overwrite", options.overwrite, "Replace a file that exists");
  app.add_flag("--json", options.json, kJsonOptionHelp);
}

}  // namespace
}  // namespace flockd::viewer

int main(int argc, char** argv) {
  using namespace flockd;
  using namespace flockd::viewer;
  return exitStatusOf("flockview", [&] {
    ViewerOptions options;
    CLI::App app("Shows a running flockd, or a recording, in a window.", "flockview");
    app.footer(kViewerExamples);
    auto* control = app.add_option("--control", options.control, "The daemon's control endpoint")
                        ->option_text("ENDPOINT");
    app.add_option("--key", options.key_file, "The key for a daemon on another machine")
        ->option_text("FILE");
    app.add_option("recording", options.recording, "A recording to play")->excludes(control);
    addLookOptions(app, options);
    addOutputOptions(app, options);
    if (const std::optional<int> status = parseArguments(app, argc, argv)) return *status;
    return runViewer(options);
  });
}
