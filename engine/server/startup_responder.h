#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "engine/server/mailbox.h"

namespace flockd {

// Answers `pause` and `shutdown` while the stepping thread takes long to start or resume a run.
// Other commands wait until the run is ready.
class StartupResponder {
 public:
  // `open_control` starts the control thread. A quick start never calls it, so that even the first
  // `status` describes the finished start.
  StartupResponder(Mailbox& mailbox, std::function<void()> open_control);

  // Turns true on `shutdown`.
  const std::atomic<bool>* abandon() const { return &abandon_; }

  // The tick at which the run will be, for the replies.
  void expectTick(uint64_t tick) { tick_ = tick; }

  // Stops responding, and returns whether `pause` came.
  bool finish();

 private:
  void respond(const std::stop_token& stop);

  Mailbox& mailbox_;
  std::function<void()> open_control_;
  std::atomic<uint64_t> tick_ = 0;
  std::atomic<bool> abandon_ = false;
  bool was_paused_ = false;
  std::jthread thread_;
};

}  // namespace flockd
