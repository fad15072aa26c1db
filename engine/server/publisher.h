#pragma once

#include <chrono>
#include <functional>
#include <set>
#include <string>

#include "common/json_fwd.h"
#include "engine/server/view/view_encoder.h"
#include "protocol/socket.h"

namespace flockd {

// Sends frames and events from the stepping thread, for the topics that have a subscriber.
// It never waits: a subscriber with no room misses the message.
class Publisher {
 public:
  using Clock = std::chrono::steady_clock;

  // The longest to leave between two calls of publishDue().
  static constexpr std::chrono::milliseconds kPatience{15};

  Publisher(zmq::socket_t& stream, zmq::socket_t& events);

  // `rate` is 0 for steps taken flat out. Viewers get every tick only if they could show it.
  void afterStep(const Run& run, double rate);
  void afterCommand(const Run& run, const Json& command, bool changed_world);

  // Sends what was held back, what new subscribers need, and now and then a repeat.
  void publishDue(const Run& run, bool paused, Clock::time_point next_step);

 private:
  // The live subscriptions of one socket.
  struct Audience {
    zmq::socket_t& socket;
    std::set<std::string, std::less<>> topics = {};

    // Calls `joined` with the topic of each new subscriber.
    void update(const std::function<void(const std::string&)>& joined);
    bool wants(std::string_view topic) const;
    void send(std::string_view topic, zmq::message_t payload);
  };

  void listen();
  void sendState(const Run& run);
  void sendViews(const Run& run, bool paused);
  void sendView(const Run& run, std::string_view topic, bool paused);
  void sendEvent(const Json& event);

  Audience stream_, events_;
  ViewEncoder encoder_;
  std::string last_region_;  // where the next round of zoomed views goes on
  bool state_stale_ = false, views_stale_ = false, every_tick_ = false;
  Clock::time_point state_sent_, views_sent_, listened_;
};

}  // namespace flockd
