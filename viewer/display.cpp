#include "viewer/display.h"

#include <SFML/OpenGL.hpp>

#include <algorithm>
#include <string_view>

#include "viewer/draw/draft_painter.h"
#include "viewer/model/framing.h"
#include "viewer/ui/bars.h"
#include "viewer/ui/inspector.h"
#include "viewer/ui/overlays.h"
#include "viewer/ui/time_line.h"
#include "viewer/ui/tool_column.h"
#include "viewer/x11.h"

namespace flockd::viewer {
namespace {

// In pixels, at a scale of 1.
constexpr float kToolBarHeight = 38, kStatusBarHeight = 30, kSidePanelWidth = 310;
constexpr float kToolColumnWidth = 90, kTimeLineHeight = 32;
constexpr Pixel kPlainWindow{1280, 800};

constexpr float kTurntablePixelsPerSecond = 25;
constexpr double kFollowingSeconds = 0.15, kTrackingSeconds = 0.6;

bool rendersInSoftware() {
  const auto* name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  return name != nullptr && std::string_view(name).find("llvmpipe") != std::string_view::npos;
}

Pixel pixelsOf(sf::Vector2u size) {
  return {static_cast<float>(size.x), static_cast<float>(size.y)};
}

}  // namespace

Display::Display(Session& session, const ViewerOptions& options)
    : session_(session),
      ui_scale_(options.ui_scale),
      window_(sf::VideoMode(options.width, options.height), windowTitle(session)),
      is_software_(rendersInSoftware()),
      input_(session, gui_) {
  if (!is_software_) window_.setVerticalSyncEnabled(true);
  // With no window manager, SFML may put it partly off the screen.
  const auto [width, height] = screenSize();
  const sf::Vector2i room = sf::Vector2i(width, height) - sf::Vector2i(size()),
                     at = window_.getPosition();
  if (at.x < 0 || at.y < 0 || at.x > room.x || at.y > room.y)
    window_.setPosition({std::max(0, room.x / 2), std::max(0, room.y / 2)});
}

bool Display::animate(double seconds) {
  Camera& camera = session_.camera;
  camera.setViewport(stage());
  if (!session_.watched.sceneFitsFrame()) {
    session_.marks.clear();
    return false;
  }
  camera.setWorld(session_.watched.frame->world, session_.watched.scene.has_floor_plan);
  session_.followScene();
  moveCamera(seconds);
  return flock_.update(session_);
}

void Display::moveCamera(double seconds) {
  Camera& camera = session_.camera;
  if (session_.tracks_flock) {
    camera.approach(cameraOnFlock(*session_.watched.frame, session_.watched.scene, camera),
                    1 - std::exp(-seconds / kTrackingSeconds));
  }
  if (session_.look.turntable && camera.hasDepth()) {
    camera.orbit({kTurntablePixelsPerSecond * static_cast<float>(seconds), 0});
  }
  if (const auto agent = followedPosition(session_); agent && session_.camera_follows) {
    const Vec3 way = *agent - camera.target();
    const double pixels = length(way) * camera.zoom();
    const bool jumps = pixels > length(camera.viewport().size()) || pixels < 0.1;
    camera.lookAt(jumps ? *agent : *agent - way * std::exp(-seconds / kFollowingSeconds));
  }
}

void Display::draw(double seconds) {
  gui_.beginFrame(pixelsOf(size()), uiScale(), seconds);
  const Viewport viewport = session_.camera.viewport();
  const Viewport world = session_.watched.isReady() ? session_.camera.coveredPart() : viewport;
  if (session_.watched.sceneFitsFrame()) drawWorld();
  session_.plots_open = false;
  if (session_.look.panels) showPanels();
  showInspectorCard(session_);
  formulas_.show(session_);
  files_.show(session_);
  showTrouble(session_);
  if (!session_.filming) showNotices(session_);
  showHelp(session_);
  gui_.endFrame(viewport, world);
}

void Display::present() {
  window_.display();
  if (const std::string title = windowTitle(session_); title != title_) {
    window_.setTitle(title_ = title);
  }
}

// In eighths, so that resizing the window draws the font only a few times.
float Display::uiScale() const {
  const Pixel window = pixelsOf(size());
  const float fit = std::min(window.x / kPlainWindow.x, window.y / kPlainWindow.y);
  return ui_scale_.value_or(std::clamp(std::floor(std::pow(fit, 0.7F) * 8) / 8, 0.75F, 3.0F));
}

Viewport Display::stage() const {
  const Pixel window = pixelsOf(size());
  if (!session_.look.panels) return {{}, window};
  const auto scaled = [scale = uiScale()](float pixels) { return std::round(pixels * scale); };
  return {{session_.player ? 0 : scaled(kToolColumnWidth), scaled(kToolBarHeight)},
          window - Pixel{scaled(kSidePanelWidth), scaled(kStatusBarHeight + kTimeLineHeight)}};
}

void Display::drawWorld() {
  const Viewport& viewport = session_.camera.viewport();
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(toImGui(viewport.min), toImGui(viewport.max));
  const Canvas canvas(list, sprites_, session_.camera, uiScale());
  flock_.drawDensity(canvas);
  if (DensityOverlay::isShown(session_)) density_.draw(session_, canvas);
  scenery_.drawBelowAgents(session_, canvas);
  flock_.draw(session_, canvas);
  scenery_.drawAboveAgents(session_, canvas);
  drawInspection(session_, canvas);
  if (input_.pointsAtStage() || input_.pointer().isPressed()) drawDraft(input_.pointer(), canvas);
  list.PopClipRect();
}

void Display::showPanels() {
  const Viewport middle = stage();
  const Pixel window = pixelsOf(size());
  const float status_top = window.y - std::round(kStatusBarHeight * uiScale());
  showToolBar(session_, {{}, {window.x, middle.min.y}});
  if (!session_.player) showToolColumn(session_, {{0, middle.min.y}, {middle.min.x, status_top}});
  showTimeLine(session_, {{middle.min.x, middle.max.y}, {middle.max.x, status_top}});
  showStatusBar(session_, {{0, status_top}, window});
  side_panel_.show(session_, {{middle.max.x, middle.min.y}, {window.x, status_top}});
  showToolHint(session_);
  if (DensityOverlay::isShown(session_)) showDensityKey(session_, density_.top());
}

}  // namespace flockd::viewer
