#pragma once

#include <zmq.hpp>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "protocol/address.h"

// For the few files that use ZeroMQ themselves.
namespace flockd {

using Parts = std::vector<zmq::message_t>;

// ZeroMQ calls this, perhaps on its own thread.
template <class Bytes>
void freeSentPart(void* /*data*/, void* owner) {
  delete static_cast<Bytes*>(owner);
}

// A part that keeps `bytes` until they are sent, and so needs no copy of them.
template <class Bytes>
zmq::message_t partOwning(Bytes bytes) {
  if (bytes.size() == 0) return {};
  auto owner = std::make_unique<Bytes>(std::move(bytes));
  zmq::message_t part(owner->data(), owner->size(), freeSentPart<Bytes>, owner.get());
  static_cast<void>(owner.release());
  return part;
}

// A socket with linger 0 and the address's key, to be tuned and then given to connectTo().
zmq::socket_t clientSocket(zmq::context_t& context, zmq::socket_type type, const Address& address);

// Throws InputError for a malformed endpoint.
void connectTo(zmq::socket_t& socket, const Address& address);

// The next whole message, or no parts if none is waiting.
Parts receiveParts(zmq::socket_t& socket);

// Never waits. Returns false, with the parts untouched, if the socket has no room.
bool sendParts(zmq::socket_t& socket, Parts& parts);

std::vector<std::string_view> viewsOf(std::span<const zmq::message_t> parts);

// Like zmq::poll, but a signal only ends the wait.
void waitForAny(std::span<zmq::pollitem_t> items, std::chrono::milliseconds wait);

}  // namespace flockd
