#include "engine/server/control_thread.h"

#include <fmt/core.h>
#include <sys/eventfd.h>

#include <array>
#include <random>

#include "engine/server/memory_reserve.h"
#include "engine/server/time_slice.h"

namespace flockd {
namespace {

// If a command has too many parts, this keeps just enough of them to refuse it. The rest is always
// read, even with no memory left, or it would be mistaken for the next command.
Parts receiveCommand(zmq::socket_t& socket) {
  constexpr size_t kLongestReturnAddress = 3;
  constexpr size_t kMostKept = kLongestReturnAddress + kMaxMessageParts + 1;
  std::array<zmq::message_t, kMostKept> parts;
  size_t count = 0;
  for (bool more = true; more; count = std::min(count + 1, kMostKept)) {
    zmq::message_t& part = parts[std::min(count, kMostKept - 1)];
    if (zmq_msg_recv(part.handle(), socket.handle(), ZMQ_DONTWAIT) < 0) break;
    more = part.more();
  }
  return {std::move_iterator(parts.begin()), std::move_iterator(parts.begin() + count)};
}

}  // namespace

ControlThread::ControlThread(Listener& listener, Mailbox& mailbox, const StatusCounters& counters)
    : listener_(listener),
      mailbox_(mailbox),
      counters_(counters),
      instance_(fmt::format("{:08x}", std::random_device()())),
      router_(
          mailbox, [this](Parts& reply) { return sendParts(listener_.control, reply); },
          [this](const Sender& sender) { return status(sender); }),
      thread_([this, signals = stopSignals()] { serve(signals); }) {}

ControlThread::~ControlThread() {
  mailbox_.close();
  thread_.join();
}

void ControlThread::serve(int signals) {
  askForTimeSlice(kAnsweringSlice);
  for (bool is_open = true; is_open;) {
    is_open = !mailbox_.isClosed();
    refillMemoryReserve();
    try {
      if (is_open) {
        serveOnce(signals);
      } else {
        router_.close();
      }
    } catch (const std::bad_alloc&) {
      std::this_thread::sleep_for(Mailbox::kGracePeriod / 10);  // even the reserve is gone
    }
  }
}

void ControlThread::serveOnce(int signals) {
  std::array<zmq::pollitem_t, 4> items{{{listener_.control.handle(), 0, ZMQ_POLLIN, 0},
                                        {listener_.zap_handler.handle(), 0, ZMQ_POLLIN, 0},
                                        {nullptr, signals, ZMQ_POLLIN, 0},
                                        {nullptr, mailbox_.eventFd(), ZMQ_POLLIN, 0}}};
  auto& [commands, zap_handler, stop, answers] = items;
  const auto longest = Mailbox::kGracePeriod / (mailbox_.enforceGracePeriod() ? 10 : 1);
  waitForAny(items, std::min(longest, router_.pollTimeout()));
  if (zap_handler.revents != 0) listener_.authenticatePeers();
  if (commands.revents != 0) acceptCommands();
  if (eventfd_t count = 0; stop.revents != 0 && eventfd_read(signals, &count) == 0) {
    const Json shutdown = {{"cmd", "shutdown"}};
    mailbox_.post({{"", &checkCommand(allCommands(), shutdown), shutdown}});
  }
  router_.advance();
}

void ControlThread::acceptCommands() {
  constexpr int kMostAtOnce = 256;
  for (int i = 0; i < kMostAtOnce; ++i) {
    Parts message = receiveCommand(listener_.control);
    if (message.size() < 2) return;
    const Sender sender{zmq_msg_get(message.back().handle(), ZMQ_SRCFD),
                        listener_.hasControlRole(message.back())};
    router_.accept(std::move(message), sender);
  }
}

Json ControlThread::status(const Sender& sender) const {
  Json status = counters_.report();
  status["stream"] = Listener::reachable(listener_.stream_endpoint, sender.connection);
  status["events"] = Listener::reachable(listener_.events_endpoint, sender.connection);
  status["watch_only"] = !sender.in_control;
  status["waiting_commands"] = router_.waiting();
  status["instance"] = instance_;
  status["pid"] = getpid();
  status["version"] = FLOCKD_VERSION;
  return status;
}

}  // namespace flockd
