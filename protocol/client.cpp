#include "protocol/client.h"

#include <fmt/core.h>

#include <array>

#include "common/error.h"
#include "common/json.h"
#include "common/message.h"
#include "protocol/connection.h"

namespace flockd {
using std::chrono::milliseconds;
using std::chrono::steady_clock;
using Cause = ConnectionError::Cause;

struct Client::Link : Connection {
  using Connection::Connection;

  void restartWait() {
    probe.reset();
    waiting_since = steady_clock::now();
  }

  size_t unanswered = 0;
  std::optional<Connection> probe;
  steady_clock::time_point waiting_since;  // for the probe if there is one, or else for a reply
};

Client::Client(Address control, Timeouts timeouts)
    : address_(std::move(control)),
      timeouts_(timeouts),
      link_(std::make_unique<Link>(address_, timeouts.silence)) {}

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
    if (link_->dropped) link_.reset();  // nothing was lost, so try whoever is there now
  }
  if (!link_) link_ = std::make_unique<Link>(address_, timeouts_.silence);
  if (link_->unanswered == 0) link_->restartWait();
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
    // A last reply may arrive just after the disconnection is reported.
    const auto left = std::chrono::ceil<milliseconds>(until - steady_clock::now());
    waitForAny(items, std::clamp(left, milliseconds(0), milliseconds(50)));
    if (const Parts parts = receiveParts(link_->socket); !parts.empty()) {
      --link_->unanswered;
      link_->restartWait();
      return decodeMessage(viewsOf(std::span(parts).subspan(1)), kMaxWrittenJsonDepth);
    }
    if (link_->unanswered > 0) checkLink();
    link_->readMonitor();
  } while (steady_clock::now() < until);
  return std::nullopt;
}

Json Client::receive() {
  if (!link_ || link_->unanswered == 0) throw std::logic_error("no command awaits a reply");
  while (true) {
    if (std::optional<Json> reply = receive(timeouts_.silence)) return std::move(*reply);
  }
}

void Client::checkLink() {
  if (link_->dropped && link_->admitted) {
    fail(Cause::kClosed, "the daemon at {} went away before it answered");
  }
  if (link_->dropped) {
    fail(
        Cause::kRefused,
        address_.key
            ? "the daemon at {} refused this key, or has too many clients"
            : "the daemon at {} refused the connection: it needs a --key, or has too many clients");
  }
  if (link_->admitted) return checkForSilence();
  if (steady_clock::now() - link_->waiting_since > timeouts_.connect) {
    fail(Cause::kAbsent, "no daemon answers at {}; is flockd running?");
  }
}

// A late reply may be a long one on a slow network, and a heartbeat would queue behind it. So the
// daemon is probed with a second connection. Even a refusal of that shows that it is alive.
void Client::checkForSilence() {
  const auto waited = steady_clock::now() - link_->waiting_since;
  std::optional<Connection>& probe = link_->probe;
  if (!probe) {
    if (waited < timeouts_.silence / 3) return;
    link_->restartWait();
    probe.emplace(address_, timeouts_.silence);
    return;
  }
  probe->readMonitor();
  if (probe->admitted || probe->dropped) return link_->restartWait();
  if (waited > timeouts_.silence) fail(Cause::kSilent, "the daemon at {} has stopped answering");
}

void Client::fail(Cause cause, const std::string& why) {
  link_.reset();
  throw ConnectionError(cause, fmt::format(fmt::runtime(why), address_.endpoint));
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
