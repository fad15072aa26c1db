#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>

#include "common/json_fwd.h"
#include "protocol/address.h"

namespace flockd {

// No daemon answered, it refused the key, or it went away. The commands that were waiting are
// dropped, never sent to a later daemon. The client stays usable, and connects afresh.
class ConnectionError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

// Sends commands to a daemon, from one thread at a time. A command may take as long as it needs:
// `patience` bounds only the wait for a daemon that is absent or frozen.
class Client {
 public:
  explicit Client(Address control, std::chrono::milliseconds patience = std::chrono::seconds(3));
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

  [[noreturn]] void fail(const std::string& why);
  void checkLink();

  Address address_;
  std::chrono::milliseconds patience_;
  std::unique_ptr<Link> link_;
};

// Throws the error that a reply carries, if it is not "ok": an InputError when the command was at
// fault, and a std::runtime_error when the daemon was.
void requireOk(const Json& reply);

}  // namespace flockd
