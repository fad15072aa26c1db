#include "protocol/client.h"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "common/error.h"
#include "common/json.h"
#include "common/message.h"
#include "protocol/socket.h"

namespace flockd {
using std::chrono::milliseconds;
using std::chrono::steady_clock;

// One connection. ZeroMQ would hide its loss, so a monitor reports on it.
struct Client::Link {
  Link(const Address& address, milliseconds patience)
      : socket(clientSocket(context, zmq::socket_type::dealer, address)),
        monitor(clientSocket(context, zmq::socket_type::pair, {})),
        deadline(steady_clock::now() + patience) {
    socket.set(zmq::sockopt::sndhwm, 0);
    socket.set(zmq::sockopt::rcvhwm, 0);
    socket.set(zmq::sockopt::heartbeat_ivl, static_cast<int>(patience.count() / 3));
    socket.set(zmq::sockopt::heartbeat_timeout, static_cast<int>(patience.count()));
    zmq_socket_monitor(socket.handle(), "inproc://monitor",
                       ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED);
    monitor.connect("inproc://monitor");
    connectTo(socket, address);
  }
  ~Link() { zmq_socket_monitor(socket.handle(), nullptr, 0); }

  void readMonitor() {
    for (Parts parts; !(parts = receiveParts(monitor)).empty();) {
      uint16_t event = 0;
      std::memcpy(&event, parts[0].data(), sizeof event);
      (event == ZMQ_EVENT_DISCONNECTED ? dropped : admitted) = true;
    }
  }

  zmq::context_t context;
  zmq::socket_t socket, monitor;
  steady_clock::time_point deadline;  // for being admitted
  bool admitted = false, dropped = false;
  size_t unanswered = 0;
};

Client::Client(Address control, milliseconds patience)
    : address_(std::move(control)),
      patience_(patience),
      link_(std::make_unique<Link>(address_, patience)) {}

Client::~Client() = default;

Json Client::call(const Json& command) {
  send(command);
  Json reply = receive();
  requireOk(reply);
  return reply;
}

void Client::send(const Json& command) { sendEncoded(encodeMessage(command)); }

void Client::sendEncoded(std::span<const std::string> parts) {
  if (link_ && link_->unanswered == 0) {
    link_->readMonitor();
    link_->deadline = steady_clock::now() + patience_;
    if (link_->dropped) link_.reset();  // nothing was lost, so try whoever is there now
  }
  if (!link_) link_ = std::make_unique<Link>(address_, patience_);
  Parts message(1);
  for (const std::string& part : parts) message.emplace_back(part);
  sendParts(link_->socket, message);  // fails only on a dead link, which receive() reports
  ++link_->unanswered;
}

std::optional<Json> Client::receive(milliseconds wait) {
  if (!link_) return std::nullopt;
  const auto until = steady_clock::now() + wait;
  std::array<zmq::pollitem_t, 2> items{
      {{link_->socket.handle(), 0, ZMQ_POLLIN, 0}, {link_->monitor.handle(), 0, ZMQ_POLLIN, 0}}};
  do {
    // A last reply may be close behind the news that the daemon has gone.
    const auto left = std::chrono::ceil<milliseconds>(until - steady_clock::now());
    waitForAny(items, std::clamp(left, milliseconds(0), milliseconds(50)));
    if (const Parts parts = receiveParts(link_->socket); !parts.empty()) {
      --link_->unanswered;
      return decodeMessage(viewsOf(std::span(parts).subspan(1)));
    }
    if (link_->unanswered > 0) checkLink();
    link_->readMonitor();
  } while (steady_clock::now() < until);
  return std::nullopt;
}

Json Client::receive() {
  if (!link_ || link_->unanswered == 0) throw std::logic_error("no command awaits a reply");
  while (true) {
    if (std::optional<Json> reply = receive(patience_)) return std::move(*reply);
  }
}

void Client::checkLink() {
  if (link_->dropped && link_->admitted) fail("the daemon at {} went away before it answered");
  if (link_->dropped) {
    fail(address_.key ? "the daemon at {} refused this key"
                      : "the daemon at {} refused the connection; does it need a --key?");
  }
  if (!link_->admitted && steady_clock::now() > link_->deadline) {
    fail("no daemon answers at {}; is flockd running?");
  }
}

void Client::fail(const std::string& why) {
  link_.reset();
  throw ConnectionError(fmt::format(fmt::runtime(why), address_.endpoint));
}

void requireOk(const Json& reply) {
  if (reply.at("ok").get<bool>()) return;
  const auto code = reply.at("error").at("code").get<std::string>();
  const auto message = reply.at("error").at("message").get<std::string>();
  constexpr std::array kFailures{"abandoned", "busy", "internal", "interrupted", "storage"};
  if (std::ranges::count(kFailures, code) > 0) throw std::runtime_error(message);
  throw InputError(code, message);
}

}  // namespace flockd
