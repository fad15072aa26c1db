#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>

#include "common/json_fwd.h"
#include "protocol/address.h"

namespace flockd {

// The commands that were waiting are dropped, never sent to a later daemon. The client stays
// usable, and connects afresh.
class ConnectionError : public std::runtime_error {
 public:
  enum class Cause {
    kAbsent,   // no daemon answered
    kRefused,  // it did not let this client in
    kClosed,   // the connection ended before the reply came
    kSilent    // the daemon froze, or the network to it failed
  };

  ConnectionError(Cause cause, const std::string& message)
      : runtime_error(message), cause_(cause) {}

  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

// How long a client waits for a daemon that gives no sign of life.
struct Timeouts {
  std::chrono::milliseconds connect = std::chrono::seconds(3);
  std::chrono::milliseconds silence = std::chrono::seconds(15);  // once connected
};

// Sends commands to a daemon, from one thread at a time. A command and its reply may take as long
// as they need.
class Client {
 public:
  explicit Client(Address control, Timeouts timeouts = {});
  ~Client();

  // One round trip. Gives an "ok" reply, and throws any other as requireOk() does.
  Json call(const Json& command);

  // For pipelining, or to stay responsive. Replies come in the order sent, "ok" or not.
  void send(const Json& command);
  void sendEncoded(std::span<const std::string> parts);  // as they are, for the daemon to judge
  std::optional<Json> receive(std::chrono::milliseconds wait);
  Json receive();

  const Address& address() const { return address_; }

 private:
  struct Link;

  [[noreturn]] void fail(ConnectionError::Cause cause, const std::string& why);
  void checkLink();
  void checkForSilence();

  Address address_;
  Timeouts timeouts_;
  std::unique_ptr<Link> link_;
};

// Throws the error that a reply carries, if it is not "ok": an InputError when the command was at
// fault, and a std::runtime_error when the daemon was.
void requireOk(const Json& reply);

}  // namespace flockd
