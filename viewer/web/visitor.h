#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "common/shape.h"
#include "viewer/web/access.h"
#include "viewer/web/message.h"

namespace flockd::web {

// One open page: what it has asked for, and what it is still to be sent. It knows no socket. Only
// commands and their replies are queued, so a page that reads nothing takes no growing memory.
class Visitor {
 public:
  // `wake` is called when nextMessage() may have something to give.
  Visitor(Role role, Message greeting, std::function<void()> wake);

  Role role() const { return role_; }

  // Takes "next", a topic or a command. Gives false if too many commands are unanswered.
  bool receive(std::string_view text);

  // The oldest command, once the one before it has its reply.
  bool hasCommand() const { return !commands_.empty() && !awaits_reply_; }
  std::string takeCommand();
  void reply(Message message);

  // The daemon's topic for the part of the world that the page looks at.
  const std::string& topicIn(Vec3 world);

  // Replaces whatever is unsent. A frame older than the last one is ignored.
  void offer(const News& news, const Message& frame);

  // Null if there is nothing to send.
  Message nextMessage();

 private:
  Message takeNews(size_t kind);
  Message takeFrame();

  Role role_;
  std::function<void()> wake_;

  std::deque<std::string> commands_;
  std::deque<Message> replies_;
  bool awaits_reply_ = false;

  Box wanted_;  // empty for the whole world
  std::string topic_;
  std::optional<Vec3> topic_world_;

  News news_, news_sent_;
  Message frame_;
  uint64_t frame_sent_ = 0;
  int frames_asked_ = 0;
  size_t turn_ = 0;
};

}  // namespace flockd::web
