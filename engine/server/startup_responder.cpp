#include "engine/server/startup_responder.h"

#include <systemd/sd-daemon.h>

#include <condition_variable>
#include <mutex>

#include "engine/control/daemon_commands.h"

namespace flockd {

StartupResponder::StartupResponder(Mailbox& mailbox, std::function<void()> open_control)
    : mailbox_(mailbox),
      open_control_(std::move(open_control)),
      thread_([this](const std::stop_token& stop) { respond(stop); }) {}

bool StartupResponder::finish() {
  thread_ = {};
  return was_paused_;
}

void StartupResponder::respond(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  const auto sleepUnlessStopped = [&](std::chrono::milliseconds time) {
    std::unique_lock lock(mutex);
    stopped.wait_for(lock, stop, time, [] { return false; });
    return !stop.stop_requested();
  };
  if (!sleepUnlessStopped(2 * Mailbox::kGracePeriod)) return;
  open_control_();
  const auto stops_run = [](const QueuedCommand& queued) {
    return queued.scheduling() == Scheduling::kUrgent && queued.spec->onlyPaces();
  };
  while (sleepUnlessStopped(Mailbox::kGracePeriod / 5)) {
    sd_notify(0, "EXTEND_TIMEOUT_USEC=10000000");  // or systemd would end a long resume
    while (const std::optional<QueuedCommand> queued = mailbox_.takeIf(stops_run)) {
      const PaceChange change = std::get<PaceHandler>(queued->spec->handler)(queued->command);
      if (change.shuts_down) abandon_ = true;
      was_paused_ = change.paused.value_or(was_paused_);
      mailbox_.answer(queued->client, {{"ok", true}, {"tick", tick_.load()}});
    }
  }
}

}  // namespace flockd
