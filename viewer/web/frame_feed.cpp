#include "viewer/web/frame_feed.h"

#include <utility>

#include "protocol/subscriber.h"
#include "protocol/view/frame.h"

namespace flockd::web {
namespace {

// 32 frames a second. A page draws the motion between them, and more would crowd a class's Wi-Fi.
constexpr std::chrono::microseconds kFrameGap{31'250};

// A frame that came early is sent only if no fresher one follows within this time.
constexpr std::chrono::milliseconds kLongestHold{25};

// It goes on counting from one daemon to the next, since a page stays.
uint64_t nextFrameNumber() {
  static uint64_t number = 0;
  return ++number;
}

}  // namespace

FrameFeed::FrameFeed(const Address& stream)
    : socket_(clientSocket(context_, zmq::socket_type::sub, stream)) {
  socket_.set(zmq::sockopt::rcvhwm, 4 * kQueuedMessages);
  connectTo(socket_, stream);
}

void FrameFeed::poll(const std::set<std::string>& topics) {
  subscribe(topics);
  const Clock::time_point now = Clock::now();
  for (Parts parts; (parts = receiveParts(socket_)).size() == 2;) {
    const auto found = topics_.find(parts[0].to_string());
    if (found == topics_.end()) continue;
    found->second.held = std::move(parts[1]);
    found->second.held_number = nextFrameNumber();
    found->second.held_since = now;
  }
  for (auto& [name, topic] : topics_) {
    const bool is_fresh = topic.held_since == now, is_last = now > topic.held_since + kLongestHold;
    if (!topic.held.empty() && now >= topic.due && (is_fresh || is_last)) release(topic, now);
  }
}

void FrameFeed::subscribe(const std::set<std::string>& topics) {
  for (const std::string& name : topics) {
    if (topics_.try_emplace(name).second) socket_.set(zmq::sockopt::subscribe, name);
  }
  std::erase_if(topics_, [&](const auto& entry) {
    if (topics.contains(entry.first)) return false;
    socket_.set(zmq::sockopt::unsubscribe, entry.first);
    return true;
  });
}

void FrameFeed::release(Topic& topic, Clock::time_point now) {
  const zmq::message_t bytes = std::exchange(topic.held, {});
  topic.due = std::max(topic.due + kFrameGap, now - kFrameGap);
  const ViewFrame frame({bytes.data<uint8_t>(), bytes.size()});
  world_ = frame.world;
  tick_ = frame.tick;
  revision_ = frame.revision;
  topic.newest = std::make_shared<const Outgoing>(Outgoing{bytes.to_string(), topic.held_number});
}

Message FrameFeed::newest(const std::string& topic) const {
  const auto found = topics_.find(topic);
  return found == topics_.end() ? nullptr : found->second.newest;
}

}  // namespace flockd::web
