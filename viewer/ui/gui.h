#pragma once

#include <SFML/Window/Event.hpp>

#include <string>

#include "viewer/draw/texture.h"
#include "viewer/model/camera.h"

namespace flockd::viewer {

// Dear ImGui in the current OpenGL context, with the viewer's font and theme.
class Gui {
 public:
  Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  void take(const sf::Event& event);
  bool wantsPointer() const;
  bool wantsKeys() const;

  // A popup is an open list, or a dialog.
  bool hasPopup() const;
  void closePopups();

  // The font is drawn afresh for each scale, so it is never stretched.
  void beginFrame(Pixel window_size, float scale, double seconds);

  // Paints the whole window: the ground of the panels, the stage and the world, then all else.
  void endFrame(const Viewport& stage, const Viewport& world);

 private:
  void rescale(float scale);

  std::string font_, pasted_;
  Texture glyphs_{Texture::Filter::kBlocky};
  float scale_ = 0;
};

}  // namespace flockd::viewer
