#pragma once

#include <chrono>

#include "protocol/socket.h"

namespace flockd {

// One connection to a daemon's control socket. ZeroMQ would hide its loss, so a monitor reports
// on it.
struct Connection {
  // `silence` is how long the client itself waits for a sign of life.
  Connection(const Address& control, std::chrono::milliseconds silence);
  ~Connection();

  // Brings `admitted` and `dropped` up to date.
  void readMonitor();

  zmq::context_t context;
  zmq::socket_t socket, monitor;
  bool admitted = false, dropped = false;
};

}  // namespace flockd
