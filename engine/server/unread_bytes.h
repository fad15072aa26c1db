#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "protocol/socket.h"

namespace flockd {

// Counts the bytes of messages that have not been sent yet. ZeroMQ limits its queues only by the
// number of messages. The count is shared, because ZeroMQ frees a part on its own thread, perhaps
// after the sender is destroyed.
using UnreadBytes = std::shared_ptr<std::atomic<size_t>>;

inline UnreadBytes noUnreadBytes() { return std::make_shared<std::atomic<size_t>>(0); }

// Adds `bytes` to the count for as long as the returned object lives.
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
