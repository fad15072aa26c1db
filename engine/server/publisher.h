#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "common/json_fwd.h"
#include "engine/server/event_publisher.h"
#include "engine/server/subscriber_set.h"
#include "engine/server/view/view_encoder.h"

namespace flockd {

// Sends frames and events from the stepping thread, for the topics that have a subscriber.
// It never waits for one: with no room or no memory for a message, the message is missed.
class Publisher {
 public:
  using Clock = std::chrono::steady_clock;

  // The longest time that may pass between two calls of publishDue().
  static constexpr std::chrono::milliseconds kLongestPollInterval{15};

  Publisher(zmq::socket_t& stream, zmq::socket_t& events);

  // `rate` is 0 for steps taken at full speed. Viewers get every tick only if they could show it.
  void afterStep(const Run& run, double rate);
  void afterCommand(const Run& run, const Json& command, bool changed_world);

  // Sends delayed frames, first frames for new subscribers, and a periodic repeat of the last
  // frame.
  void publishDue(const Run& run, bool paused, Clock::time_point next_step);

 private:
  void updateSubscriptions(const Run& run);
  void sendState(const Run& run);
  void sendViews(const Run& run, bool paused);
  void sendView(const Run& run, std::string_view topic, bool paused);

  SubscriberSet stream_;
  EventPublisher events_;
  std::optional<ViewEncoder> encoder_;
  std::string last_topic_;  // where the next round of zoomed views goes on
  bool state_stale_ = false, views_stale_ = false, every_tick_ = false;
  Clock::time_point state_sent_, views_sent_, subscriptions_updated_;
};

}  // namespace flockd
