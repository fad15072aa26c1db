#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace flockd {

// A client of flockweb's WebSocket. Once it is open, it never waits.
class WebSocket {
 public:
  using Take = std::function<void(std::span<const uint8_t> message, bool is_text)>;

  // `link` is as flockweb prints it, and so is `fingerprint`, which a link with https needs.
  WebSocket(const std::string& link, const std::string& fingerprint);
  ~WebSocket();

  int descriptor() const;

  // It does nothing once the connection is closed.
  void send(std::string_view text);

  // Hands on the messages that have come. Throws if the connection is closed.
  void receive(const Take& take);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace flockd
