#pragma once

#include <memory>
#include <optional>
#include <string>

#include "viewer/web/access.h"
#include "viewer/web/gateway.h"
#include "viewer/web/tls.h"

namespace flockd::web {

// With no port given, it takes this one, or any other if this one is in use.
constexpr int kUsualPort = 8420;

// HTTP and WebSocket, on one thread.
class Server {
 public:
  // Starts to listen. `tls` may be null.
  Server(const std::string& address, std::optional<int> port, const Tls* tls, const Access& access,
         Gateway& gateway);
  ~Server();

  int port() const;

  // Until Ctrl-C or SIGTERM.
  void serve();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace flockd::web
