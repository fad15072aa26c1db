#pragma once

#include <string>
#include <vector>

#include "engine/server/listen_options.h"
#include "protocol/socket.h"
#include "protocol/system.h"

namespace flockd {

// Throws InputError for a malformed endpoint, bad keys, or an endpoint that other machines could
// reach with no key.
void checkListenOptions(const ListenOptions& options);

// The daemon's sockets, bound. Each is then used by one thread.
class Listener {
 private:
  // Claims an ipc endpoint, which ZeroMQ would silently take from its owner.
  class IpcClaim {
   public:
    explicit IpcClaim(const std::string& control);
    IpcClaim(const IpcClaim&) = delete;
    IpcClaim& operator=(const IpcClaim&) = delete;
    ~IpcClaim();

   private:
    Descriptor lock_;
    std::vector<std::string> sockets_;
  };

  const ListenOptions options_;
  IpcClaim claim_;
  zmq::context_t context_;

 public:
  explicit Listener(ListenOptions options);

  // Answers ZeroMQ's questions on `door`: may this peer come in, and as what?
  void admitPeers();
  bool isInControl(zmq::message_t& part) const;

  // Where the sender of a message can reach a socket that is bound to `endpoint`.
  static std::string reachable(const std::string& endpoint, zmq::message_t& part);

  zmq::socket_t door, control, stream, events;
  std::string control_endpoint, stream_endpoint, events_endpoint;

 private:
  std::string bind(zmq::socket_t& socket, const std::string& endpoint);
  std::string roleOf(const Parts& question) const;
};

}  // namespace flockd
