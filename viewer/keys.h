#pragma once

#include <SFML/Window/Keyboard.hpp>

#include <functional>
#include <string>
#include <vector>

#include "viewer/session.h"

namespace flockd::viewer {

struct KeyBinding {
  sf::Keyboard::Key key;
  std::string label, meaning;  // for the help; empty where another row speaks for this one
  std::function<void(Session& session, bool shift)> act;
  bool repeats = false;  // while it is held
  bool with_control = false;
};

const std::vector<KeyBinding>& keyBindings();

}  // namespace flockd::viewer
