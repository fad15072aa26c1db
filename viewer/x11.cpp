#include "viewer/x11.h"

#include <stdexcept>
#include <string>

// Last, because its macros have plain names.
#include <X11/Xlib.h>

namespace flockd::viewer {

std::shared_ptr<void> connectToDisplay() {
  if (::Display* display = XOpenDisplay(nullptr)) return {display, XCloseDisplay};
  const std::string name = XDisplayName(nullptr);
  throw std::runtime_error(
      (name.empty() ? "there is no display: DISPLAY is not set" : "cannot open display " + name) +
      "; to take pictures without one, run it under xvfb-run");
}

std::pair<int, int> screenSize() {
  const std::shared_ptr<void> connection = connectToDisplay();
  Screen* screen = XDefaultScreenOfDisplay(static_cast<::Display*>(connection.get()));
  return {XWidthOfScreen(screen), XHeightOfScreen(screen)};
}

}  // namespace flockd::viewer
