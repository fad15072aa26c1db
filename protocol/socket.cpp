#include "protocol/socket.h"

#include <fmt/core.h>

#include "common/error.h"

namespace flockd {

zmq::socket_t clientSocket(zmq::context_t& context, zmq::socket_type type, const Address& address) {
  zmq::socket_t socket(context, type);
  socket.set(zmq::sockopt::linger, 0);
  socket.set(zmq::sockopt::ipv6, address.endpoint.starts_with("tcp://["));
  // These find a connection that the network has forgotten. ZeroMQ's own heartbeats cannot be used:
  // they time out behind a long message, and abort the process when its queue is full.
  socket.set(zmq::sockopt::tcp_keepalive, 1);
  socket.set(zmq::sockopt::tcp_keepalive_idle, 5);
  socket.set(zmq::sockopt::tcp_keepalive_intvl, 5);
  if (address.key) {
    socket.set(zmq::sockopt::curve_serverkey, address.key->server_key);
    socket.set(zmq::sockopt::curve_publickey, address.key->own.public_key);
    socket.set(zmq::sockopt::curve_secretkey, address.key->own.secret_key);
  }
  return socket;
}

void connectTo(zmq::socket_t& socket, const Address& address) {
  try {
    socket.connect(address.endpoint);
  } catch (const zmq::error_t& error) {
    throw InputError("bad_endpoint",
                     fmt::format("cannot use '{}' ({}); write ipc://PATH or tcp://HOST:PORT",
                                 address.endpoint, error.what()));
  }
}

Parts receiveParts(zmq::socket_t& socket) {
  Parts parts;
  for (zmq::message_t part; zmq_msg_recv(part.handle(), socket.handle(), ZMQ_DONTWAIT) >= 0;) {
    parts.push_back(std::move(part));
    if (!parts.back().more()) break;
    part = zmq::message_t();
  }
  return parts;
}

bool sendParts(zmq::socket_t& socket, Parts& parts) {
  for (size_t i = 0; i < parts.size();) {
    const int flags = ZMQ_DONTWAIT | (i + 1 < parts.size() ? ZMQ_SNDMORE : 0);
    if (zmq_msg_send(parts[i].handle(), socket.handle(), flags) >= 0) {
      ++i;
    } else if (errno == EAGAIN) {
      return false;  // only a first part can lack room
    } else if (errno == EHOSTUNREACH) {
      break;  // the peer has left
    } else if (errno != EINTR) {
      throw zmq::error_t();
    }
  }
  return true;
}

std::vector<std::string_view> viewsOf(std::span<const zmq::message_t> parts) {
  std::vector<std::string_view> views;
  for (const zmq::message_t& part : parts) views.push_back(part.to_string_view());
  return views;
}

void waitForAny(std::span<zmq::pollitem_t> items, std::chrono::milliseconds wait) {
  if (zmq_poll(items.data(), static_cast<int>(items.size()), wait.count()) < 0 && errno != EINTR) {
    throw zmq::error_t();
  }
}

}  // namespace flockd
