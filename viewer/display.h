#pragma once

#include <SFML/Window/Window.hpp>

#include "viewer/draw/density_overlay.h"
#include "viewer/draw/flock_painter.h"
#include "viewer/draw/scenery_painter.h"
#include "viewer/input.h"
#include "viewer/options.h"
#include "viewer/ui/file_dialog.h"
#include "viewer/ui/formula_editor.h"
#include "viewer/ui/gui.h"
#include "viewer/ui/side_panel.h"

namespace flockd::viewer {

// The window, and all that is drawn in it.
class Display {
 public:
  Display(Session& session, const ViewerOptions& options);

  // Returns whether the user did anything.
  bool handleInput() { return input_.handle(window_); }

  // Moves the camera and the agents on by so many seconds. Returns whether the picture changes.
  bool animate(double seconds);

  // Drawing is apart from showing, so that the picture can be read in between.
  void draw(double seconds);
  void present();

  sf::Vector2u size() const { return window_.getSize(); }
  bool isSoftware() const { return is_software_; }

 private:
  float uiScale() const;
  Viewport stage() const;
  void moveCamera(double seconds);
  void drawWorld();
  void showPanels();

  Session& session_;
  std::optional<float> ui_scale_;
  sf::Window window_;
  bool is_software_;
  Gui gui_;
  Input input_;
  Sprites sprites_;
  FlockPainter flock_;
  SceneryPainter scenery_;
  DensityOverlay density_;
  SidePanel side_panel_;
  FormulaEditor formulas_;
  FileDialog files_;
  std::string title_;
};

}  // namespace flockd::viewer
