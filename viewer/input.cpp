#include "viewer/input.h"

#include "viewer/keys.h"

namespace flockd::viewer {
namespace {

bool isButtonEvent(const sf::Event& event) {
  return event.type == sf::Event::MouseButtonPressed ||
         event.type == sf::Event::MouseButtonReleased;
}

// A button may change where no move was reported, as when the window opens under the pointer.
sf::Event moveTo(const sf::Event::MouseButtonEvent& button) {
  sf::Event event{};
  event.type = sf::Event::MouseMoved;
  event.mouseMove = {button.x, button.y};
  return event;
}

}  // namespace

// ImGui sees only the state at the start of a frame. So a change of a button has a frame to itself,
// and while it reads text so has each key.
bool Input::handle(sf::Window& window) {
  for (sf::Event event{}; window.pollEvent(event);) {
    if (isButtonEvent(event)) waiting_.push_back(moveTo(event.mouseButton));
    waiting_.push_back(event);
  }
  bool handled = false;
  while (!waiting_.empty()) {
    const sf::Event event = waiting_.front();
    const bool alone =
        isButtonEvent(event) || (event.type == sf::Event::KeyPressed &&
                                 (gui_.wantsKeys() || event.key.code == sf::Keyboard::Escape));
    if (alone && handled) break;
    waiting_.pop_front();
    gui_.take(event);
    dispatch(event);
    handled = true;
    if (alone) break;
  }
  // On a slow machine a click's release may still be waiting, and it is no hold.
  if (waiting_.empty()) pointer_.hold();
  return handled || pointer_.isPressed();
}

bool Input::pointsAtStage() const {
  return !gui_.wantsPointer() && session_.camera.viewport().contains(pointer_.at());
}

void Input::dispatch(const sf::Event& event) {
  const bool shift =
      held_keys_.contains(sf::Keyboard::LShift) || held_keys_.contains(sf::Keyboard::RShift);
  if (isButtonEvent(event) && event.mouseButton.button > sf::Mouse::Middle) return;
  switch (event.type) {
    case sf::Event::Closed: session_.quitting = true; break;
    case sf::Event::LostFocus: held_keys_.clear(); break;
    case sf::Event::KeyPressed: pressKey(event.key); break;
    case sf::Event::KeyReleased: held_keys_.erase(event.key.code); break;
    case sf::Event::MouseMoved:
      pointer_.move({static_cast<float>(event.mouseMove.x), static_cast<float>(event.mouseMove.y)});
      break;
    case sf::Event::MouseButtonPressed:
      beginGesture();
      if (pointsAtStage()) pointer_.press(Pointer::Button(event.mouseButton.button), shift);
      break;
    case sf::Event::MouseButtonReleased:
      pointer_.release(Pointer::Button(event.mouseButton.button));
      break;
    case sf::Event::MouseWheelScrolled:
      if (pointsAtStage() && event.mouseWheelScroll.wheel == sf::Mouse::VerticalWheel) {
        pointer_.scroll(event.mouseWheelScroll.delta);
      }
      break;
    default: break;
  }
}

void Input::beginGesture() {
  if (session_.live_remote && !pointer_.isPressed()) session_.live_remote->beginGesture();
}

void Input::pressKey(const sf::Event::KeyEvent& key) {
  const bool is_repeat = !held_keys_.insert(key.code).second;
  beginGesture();
  if (gui_.wantsKeys() || key.alt || key.system) return;
  const bool escapes = key.code == sf::Keyboard::Escape;
  if (gui_.hasPopup()) return escapes ? gui_.closePopups() : void();
  if (escapes && pointer_.cancel()) return;
  for (const KeyBinding& binding : keyBindings()) {
    if (binding.key == key.code && binding.with_control == key.control &&
        (binding.repeats || !is_repeat))
      binding.act(session_, key.shift);
  }
}

}  // namespace flockd::viewer
