#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "protocol/address.h"

namespace flockd {

// Up to this many ticks a second, the viewers' topics carry every tick.
constexpr double kFastestShown = 120;

// How many messages a subscriber queues before it misses some. A frame can be many megabytes.
constexpr int kQueuedMessages = 16;

// One message of a stream.
struct StreamMessage {
  std::string topic;
  std::string payload;
  std::chrono::steady_clock::time_point arrived;

  std::span<const uint8_t> bytes() const {
    return {reinterpret_cast<const uint8_t*>(payload.data()), payload.size()};
  }
};

// Gives a topic's messages in order. Those that a slow reader has no room for are lost.
// It waits for a daemon that is not there yet. Get the address from besideControl().
class Subscriber {
 public:
  Subscriber(const Address& stream, const std::string& topic);
  ~Subscriber();

  void setTopic(const std::string& topic);
  void addTopic(const std::string& topic);
  void setQueuedMessages(int count);
  std::optional<StreamMessage> receive(std::chrono::milliseconds wait);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Receives on a thread of its own and keeps only the newest message, so that a slow reader is never
// behind. Any thread may call it.
class NewestSubscriber {
 public:
  NewestSubscriber(const Address& stream, const std::string& topic);
  ~NewestSubscriber();

  void setTopic(const std::string& topic);

  // The newest message, if one has come since the last call or comes within `wait`.
  std::optional<StreamMessage> take(std::chrono::milliseconds wait = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace flockd
