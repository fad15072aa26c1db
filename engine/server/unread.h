#pragma once

#include <atomic>
#include <memory>

#include "protocol/socket.h"

namespace flockd {

// The bytes of replies that have not left yet. ZeroMQ bounds its queues only by count, and frees a
// part on its own thread, perhaps after the sender is gone.
using UnreadBytes = std::shared_ptr<std::atomic<size_t>>;

inline UnreadBytes noUnreadBytes() { return std::make_shared<std::atomic<size_t>>(0); }

// A part that is in both counts until it is sent or dropped.
template <class Bytes>
zmq::message_t countedPart(Bytes bytes, const UnreadBytes& of_client, const UnreadBytes& of_all) {
  struct Counted {
    Bytes bytes;
    UnreadBytes of_client, of_all;
  };
  if (bytes.empty()) return {};
  auto owner = std::make_unique<Counted>(Counted{std::move(bytes), of_client, of_all});
  const auto free = [](void* /*data*/, void* sent) {
    const std::unique_ptr<Counted> counted(static_cast<Counted*>(sent));
    *counted->of_client -= counted->bytes.size();
    *counted->of_all -= counted->bytes.size();
  };
  zmq::message_t part(owner->bytes.data(), owner->bytes.size(), free, owner.get());
  static_cast<void>(owner.release());
  *of_client += part.size();
  *of_all += part.size();
  return part;
}

}  // namespace flockd
