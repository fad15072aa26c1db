#include "viewer/keys.h"

#include <utility>

namespace flockd::viewer {
namespace {

using Key = sf::Keyboard;

constexpr float kPanPixels = 40;
constexpr double kZoomStep = 1.25, kSeekSeconds = 2;

auto toggling(bool DisplayOptions::*option) {
  return [option](Session& session, bool) { session.look.*option = !(session.look.*option); };
}

auto exporting(Export plain, Export shifted) {
  return [=](Session& session, bool shift) { session.wanted_export = shift ? shifted : plain; };
}

auto zooming(double factor) {
  return [factor](Session& session, bool) {
    session.zoomCamera(session.camera.viewport().center(), factor);
  };
}

auto moving(Pixel way) {
  return [way](Session& session, bool shift) {
    if (session.player && !shift && way.x != 0) {
      session.player->seek(session.player->position() + way.x * kSeekSeconds);
    } else {
      session.dragCamera(way * -kPanPixels, shift);
    }
  };
}

auto asking(FileAction action) {
  return [action](Session& session, bool) {
    if (!session.player) session.wanted_dialog = action;
  };
}

void undoOrRedo(Session& session, bool redoes) {
  if (session.remote()) redoes ? session.remote()->redo() : session.remote()->undo();
}

// It quits only when there is nothing else to leave.
void leave(Session& session, bool /*shift*/) {
  if (std::exchange(session.look.help, false) || std::exchange(session.look.formulas, false))
    return;
  session.quitting = !draws(std::exchange(session.tool, Tool::kAdd));
}

void nextColoring(Session& session, bool /*shift*/) {
  const auto next = static_cast<size_t>(session.look.coloring) + 1;
  session.look.coloring = Coloring(next % coloringNames(session.watched.frame.get()).size());
}

void showAll(Session& session, bool whole_world) {
  session.camera_follows = session.tracks_flock = false;
  whole_world ? session.camera.showWorld() : session.showFlock();
}

std::vector<KeyBinding> makeKeyBindings() {
  std::vector<KeyBinding> bindings{
      {Key::Space, "Space", "pause or resume", [](Session& s, bool) { s.togglePause(); }},
      {Key::Period, ".", "one step", [](Session& s, bool) { s.step(); }, true},
      {Key::R, "R, Shift+R", "restart with a new seed, or with the same seed",
       [](Session& s, bool shift) { s.restart(!shift); }},
      {Key::Z, "Ctrl+Z", "undo, or with Shift redo", undoOrRedo, false, true},
      {Key::Y, "", "", [](Session& s, bool) { undoOrRedo(s, true); }, false, true},
      {Key::O, "Ctrl+O, +S", "open, save as", asking(FileAction::kOpen), false, true},
      {Key::S, "", "", asking(FileAction::kSave), false, true},
      {Key::C, "C", "next colouring", nextColoring},
      {Key::T, "T", "trails", toggling(&DisplayOptions::trails)},
      {Key::A, "A", "velocity arrows", toggling(&DisplayOptions::arrows)},
      {Key::G, "G", "grid", toggling(&DisplayOptions::grid)},
      {Key::D, "D", "density of the crowd", toggling(&DisplayOptions::density)},
      {Key::O, "O", "orbit a 3-D world", toggling(&DisplayOptions::turntable)},
      {Key::F, "F", "show the flock", [](Session& s, bool) { showAll(s, false); }},
      {Key::W, "W", "show the whole world", [](Session& s, bool) { showAll(s, true); }},
      {Key::Equal, "+, −", "zoom", zooming(kZoomStep), true},
      {Key::Add, "", "", zooming(kZoomStep), true},
      {Key::Hyphen, "", "", zooming(1 / kZoomStep), true},
      {Key::Subtract, "", "", zooming(1 / kZoomStep), true},
      {Key::Left, "arrows", "pan or orbit; seek in a recording", moving({-1, 0}), true},
      {Key::Right, "", "", moving({1, 0}), true},
      {Key::Up, "", "", moving({0, -1}), true},
      {Key::Down, "", "", moving({0, 1}), true},
      {Key::P, "P", "save a picture", exporting(Export::kScreenshot, Export::kScreenshot)},
      {Key::V, "V, Shift+V", "start or stop an MP4, a GIF", exporting(Export::kMp4, Export::kGif)},
      {Key::S, "S", "save under a new name", exporting(Export::kScenario, Export::kScenario)},
      {Key::Tab, "Tab", "hide or show the panels", toggling(&DisplayOptions::panels)},
      {Key::H, "H, F1", "this help", toggling(&DisplayOptions::help)},
      {Key::F1, "", "", toggling(&DisplayOptions::help)},
      {Key::Escape, "Esc", "close what is open, or else quit", leave}};
  for (size_t index = 0; !draws(Tool(index)); ++index) {
    bindings.push_back({Key::Key(Key::Num1 + index), "", "",
                        [index](Session& session, bool) { session.tool = Tool(index); }});
  }
  return bindings;
}

}  // namespace

const std::vector<KeyBinding>& keyBindings() {
  static const std::vector<KeyBinding> kBindings = makeKeyBindings();
  return kBindings;
}

}  // namespace flockd::viewer
