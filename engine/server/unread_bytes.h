#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "protocol/socket.h"

namespace flockd {

// The bytes of messages that have not left yet. ZeroMQ bounds its queues only by count, and frees a
// part on its own thread, perhaps after the sender is gone.
using UnreadBytes = std::shared_ptr<std::atomic<size_t>>;

inline UnreadBytes noUnreadBytes() { return std::make_shared<std::atomic<size_t>>(0); }

// Adds to a count for as long as it lives.
inline auto scopedCount(const UnreadBytes& count, size_t bytes) {
  const auto release = [count, bytes](std::atomic<size_t>* held) { *held -= bytes; };
  *count += bytes;
  return std::unique_ptr<std::atomic<size_t>, decltype(release)>(count.get(), release);
}

// A part that adds `cost` to each of the counts until it is sent or dropped.
template <class Bytes, class... Counts>
zmq::message_t countedPart(Bytes bytes, size_t cost, const Counts&... counts) {
  struct Counted : Bytes {
    std::array<decltype(scopedCount({}, 0)), sizeof...(Counts)> held;
  };
  return partOwning(Counted{std::move(bytes), {scopedCount(counts, cost)...}});
}

}  // namespace flockd
