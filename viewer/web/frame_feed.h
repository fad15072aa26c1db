#pragma once

#include <map>
#include <set>
#include <string>

#include "common/vec3.h"
#include "protocol/socket.h"
#include "viewer/web/message.h"

namespace flockd::web {

// One subscription to a daemon for all pages. It keeps the newest frame of each topic.
class FrameFeed {
 public:
  explicit FrameFeed(const Address& stream);

  // Subscribes to these topics and no others, and takes what has come.
  void poll(const std::set<std::string>& topics);

  // Null until one has come.
  Message newest(const std::string& topic) const;

  // Of the last frame.
  Vec3 world() const { return world_; }
  uint64_t tick() const { return tick_; }
  uint64_t revision() const { return revision_; }

 private:
  struct Topic {
    Message newest;
    zmq::message_t held;  // a newer frame, which came before it was due
    uint64_t held_number = 0;
    Clock::time_point held_since, due;
  };

  void subscribe(const std::set<std::string>& topics);
  void release(Topic& topic, Clock::time_point now);

  zmq::context_t context_;
  zmq::socket_t socket_;
  std::map<std::string, Topic> topics_;
  Vec3 world_;
  uint64_t tick_ = 0, revision_ = 0;
};

}  // namespace flockd::web
