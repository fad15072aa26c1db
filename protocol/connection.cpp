#include "protocol/connection.h"

#include <climits>
#include <cstring>

namespace flockd {

Connection::Connection(const Address& control, std::chrono::milliseconds silence)
    : socket(clientSocket(context, zmq::socket_type::dealer, control)),
      monitor(clientSocket(context, zmq::socket_type::pair, {})) {
  socket.set(zmq::sockopt::sndhwm, 0);
  socket.set(zmq::sockopt::rcvhwm, 0);
  socket.set(zmq::sockopt::handshake_ivl, 0);  // its expiry would look like a refusal
  // TCP waits longer than the client, so it gives up only if this one connection has failed.
  const auto tcp_timeout = silence + std::chrono::seconds(30);
  socket.set(zmq::sockopt::tcp_maxrt,
             static_cast<int>(std::min<int64_t>(tcp_timeout.count(), INT_MAX)));
  zmq_socket_monitor(socket.handle(), "inproc://monitor",
                     ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED);
  monitor.set(zmq::sockopt::rcvhwm, 0);  // a full one would block ZeroMQ's thread
  monitor.connect("inproc://monitor");
  connectTo(socket, control);
}

Connection::~Connection() { zmq_socket_monitor(socket.handle(), nullptr, 0); }

void Connection::readMonitor() {
  for (Parts parts; !(parts = receiveParts(monitor)).empty();) {
    uint16_t event = 0;
    std::memcpy(&event, parts[0].data(), sizeof event);
    (event == ZMQ_EVENT_DISCONNECTED ? dropped : admitted) = true;
  }
}

}  // namespace flockd
