#include "engine/lab/cli/interruption.h"

#include <csignal>

#include "common/temp_file.h"

namespace flockd {

std::atomic<bool>& interruption() {
  static std::atomic<bool> interrupted = false;
  [[maybe_unused]] static const bool installed = [] {
    struct sigaction action {};
    action.sa_handler = [](int signal) {
      static std::atomic_flag signalled;
      if (signalled.test_and_set()) endBySignal(signal);
      interrupted = true;
    };
    action.sa_flags = SA_RESTART;
    return sigaction(SIGINT, &action, nullptr) == 0 && sigaction(SIGTERM, &action, nullptr) == 0;
  }();
  return interrupted;
}

}  // namespace flockd
