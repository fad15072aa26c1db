#pragma once

#include <atomic>
#include <memory>

#include "protocol/socket.h"

namespace flockd {

// The bytes of replies that have not left yet. ZeroMQ bounds its queues only by count, and frees a
// part on its own thread, perhaps after the sender is gone.
using UnreadBytes = std::shared_ptr<std::atomic<size_t>>;

inline UnreadBytes noUnreadBytes() { return std::make_shared<std::atomic<size_t>>(0); }

// Adds to a count for as long as it lives.
inline auto heldIn(const UnreadBytes& count, size_t bytes) {
  const auto release = [count, bytes](std::atomic<size_t>* held) { *held -= bytes; };
  *count += bytes;
  return std::unique_ptr<std::atomic<size_t>, decltype(release)>(count.get(), release);
}

// A part that is in both counts until it is sent or dropped.
template <class Bytes>
zmq::message_t countedPart(Bytes bytes, const UnreadBytes& of_client, const UnreadBytes& of_all) {
  struct Counted : Bytes {
    decltype(heldIn({}, 0)) in_client, in_all;
  };
  const size_t size = bytes.size();
  return partOwning(Counted{std::move(bytes), heldIn(of_client, size), heldIn(of_all, size)});
}

}  // namespace flockd
