#include "engine/server/control_thread.h"

#include <fmt/core.h>
#include <sys/eventfd.h>

#include <array>
#include <random>

#include "engine/server/time_slice.h"
#include "engine/store/keeper.h"

namespace flockd {

ControlThread::ControlThread(Listener& listener, Mailbox& mailbox, const Vitals& vitals,
                             const Keeper* keeper)
    : listener_(listener),
      mailbox_(mailbox),
      vitals_(vitals),
      keeper_(keeper),
      instance_(fmt::format("{:08x}", std::random_device()())),
      switchboard_(
          mailbox, [this](Parts& reply) { return sendParts(listener_.control, reply); },
          [this](zmq::message_t& asker) { return status(asker); }),
      thread_([this, signals = stopSignals()] { serve(signals); }) {}

ControlThread::~ControlThread() {
  mailbox_.close();
  thread_.join();
}

void ControlThread::serve(int signals) {
  askForTimeSlice(kAnsweringSlice);
  std::array<zmq::pollitem_t, 4> items{{{listener_.control.handle(), 0, ZMQ_POLLIN, 0},
                                        {listener_.door.handle(), 0, ZMQ_POLLIN, 0},
                                        {nullptr, signals, ZMQ_POLLIN, 0},
                                        {nullptr, mailbox_.bell(), ZMQ_POLLIN, 0}}};
  auto& [commands, door, stop, answers] = items;
  while (!mailbox_.isClosed()) {
    const auto longest = Mailbox::kGrace / (mailbox_.enforceGrace() ? 10 : 1);
    waitForAny(items, std::min(longest, switchboard_.patience()));
    if (door.revents != 0) listener_.admitPeers();
    if (commands.revents != 0) acceptCommands();
    if (eventfd_t count = 0; stop.revents != 0 && eventfd_read(signals, &count) == 0) {
      const Json shutdown = {{"cmd", "shutdown"}};
      mailbox_.post({{"", &checkCommand(allCommands(), shutdown), shutdown, Handling::kUrgent}});
    }
    switchboard_.advance();
  }
  switchboard_.close();
}

void ControlThread::acceptCommands() {
  constexpr int kMostAtOnce = 256;
  for (int i = 0; i < kMostAtOnce; ++i) {
    Parts message = receiveParts(listener_.control);
    if (message.size() < 2) return;
    const bool in_control = listener_.isInControl(message.back());
    switchboard_.accept(std::move(message), in_control);
  }
}

Json ControlThread::status(zmq::message_t& asker) const {
  Json status = vitals_.report();
  status["stream"] = Listener::reachable(listener_.stream_endpoint, asker);
  status["events"] = Listener::reachable(listener_.events_endpoint, asker);
  status["watch_only"] = !listener_.isInControl(asker);
  status["waiting_commands"] = switchboard_.waiting();
  status["instance"] = instance_;
  status["pid"] = getpid();
  status["version"] = FLOCKD_VERSION;
  if (keeper_ != nullptr) status.update(keeper_->status());
  return status;
}

}  // namespace flockd
