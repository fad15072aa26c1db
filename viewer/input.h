#pragma once

#include <SFML/Window/Event.hpp>
#include <SFML/Window/Window.hpp>

#include <deque>
#include <set>

#include "viewer/pointer.h"
#include "viewer/ui/gui.h"

namespace flockd::viewer {

// Hands each of the window's events to the panels, the pointer or a key.
class Input {
 public:
  Input(Session& session, Gui& gui) : session_(session), gui_(gui), pointer_(session) {}

  // Once before each frame. Returns whether the user did anything.
  bool handle(sf::Window& window);

  const Pointer& pointer() const { return pointer_; }
  bool pointsAtStage() const;

 private:
  void dispatch(const sf::Event& event);
  void beginGesture();
  void pressKey(const sf::Event::KeyEvent& key);

  Session& session_;
  Gui& gui_;
  Pointer pointer_;
  std::deque<sf::Event> waiting_;
  std::set<sf::Keyboard::Key> held_keys_;
};

}  // namespace flockd::viewer
