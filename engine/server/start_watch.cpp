#include "engine/server/start_watch.h"

#include <systemd/sd-daemon.h>

#include <condition_variable>
#include <mutex>

#include "engine/control/daemon_commands.h"

namespace flockd {

StartWatch::StartWatch(Mailbox& mailbox, std::function<void()> open_control)
    : mailbox_(mailbox),
      open_control_(std::move(open_control)),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

bool StartWatch::finish() {
  thread_ = {};
  return was_paused_;
}

void StartWatch::watch(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  const auto outlasts = [&](std::chrono::milliseconds time) {
    std::unique_lock lock(mutex);
    stopped.wait_for(lock, stop, time, [] { return false; });
    return !stop.stop_requested();
  };
  if (!outlasts(2 * Mailbox::kGrace)) return;
  open_control_();
  const auto stops_run = [](const Errand& errand) {
    return errand.scheduling() == Scheduling::kUrgent && errand.spec->onlyPaces();
  };
  while (outlasts(Mailbox::kGrace / 5)) {
    sd_notify(0, "EXTEND_TIMEOUT_USEC=10000000");  // or systemd would end a long resume
    while (const std::optional<Errand> errand = mailbox_.takeIf(stops_run)) {
      const PaceChange change = std::get<PaceHandler>(errand->spec->handler)(errand->command);
      if (change.shuts_down) abandon_ = true;
      was_paused_ = change.paused.value_or(was_paused_);
      mailbox_.answer(errand->client, {{"ok", true}, {"tick", tick_.load()}});
    }
  }
}

}  // namespace flockd
