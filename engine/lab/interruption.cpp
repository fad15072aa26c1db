#include "engine/lab/interruption.h"

#include <csignal>

namespace flockd {

const std::atomic<bool>& interruption() {
  static std::atomic<bool> interrupted = false;
  [[maybe_unused]] static const bool installed = [] {
    struct sigaction action {};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    return sigaction(SIGINT, &action, nullptr) == 0 && sigaction(SIGTERM, &action, nullptr) == 0;
  }();
  return interrupted;
}

}  // namespace flockd
