#pragma once

#include <string>

#include "engine/server/endpoints.h"
#include "protocol/socket.h"

namespace flockd {

// Binds and owns the daemon's sockets. Each socket is then used by one thread only.
class Listener {
  // These come first, since the sockets are made from them.
  const ListenOptions options_;
  IpcLock ipc_lock_;
  zmq::context_t context_;

 public:
  explicit Listener(ListenOptions options);

  // Answers ZeroMQ's authentication (ZAP) requests: whether a peer may connect, and in which role.
  void authenticatePeers();
  bool hasControlRole(zmq::message_t& part) const;

  // Where the client on that descriptor can reach a socket that is bound to `endpoint`.
  static std::string reachable(const std::string& endpoint, int connection);

  zmq::socket_t zap_handler, control, stream, events;
  std::string control_endpoint, stream_endpoint, events_endpoint;

 private:
  std::string bind(zmq::socket_t& socket, const std::string& endpoint);
  std::string roleOf(const Parts& request) const;
};

}  // namespace flockd
