#include "viewer/web/visitor.h"

#include <algorithm>
#include <utility>

#include "protocol/view/topic.h"
#include "protocol/web_link.h"
#include "viewer/web/limits.h"

namespace flockd::web {

Visitor::Visitor(Role role, Message greeting, std::function<void()> wake)
    : role_(role), wake_(std::move(wake)), replies_{std::move(greeting)} {}

bool Visitor::receive(std::string_view text) {
  if (text == kNextFrameRequest) {
    frames_asked_ = std::min(frames_asked_ + 1, kMostFramesAsked);
    wake_();
  } else if (const std::optional<Box> region = viewRegion(text, {})) {
    wanted_ = *region;
    topic_world_.reset();
  } else if (commands_.size() + size_t{awaits_reply_} + replies_.size() < kMostUnanswered) {
    commands_.emplace_back(text);
  } else {
    return false;
  }
  return true;
}

std::string Visitor::takeCommand() {
  std::string command = std::move(commands_.front());
  commands_.pop_front();
  awaits_reply_ = true;
  return command;
}

void Visitor::reply(Message message) {
  awaits_reply_ = false;
  replies_.push_back(std::move(message));
  wake_();
}

const std::string& Visitor::topicIn(Vec3 world) {
  if (std::exchange(topic_world_, world) != world) topic_ = viewTopic(wanted_, world);
  return topic_;
}

void Visitor::offer(const News& news, const Message& frame) {
  const bool is_newer = frame && (!frame_ || frame->frame_number > frame_->frame_number);
  if (!is_newer && news == news_) return;
  if (is_newer) frame_ = frame;
  news_ = news;
  wake_();
}

// News and frames take turns, so that on a slow link none of them keeps the others out.
Message Visitor::nextMessage() {
  if (!replies_.empty()) {
    Message message = std::move(replies_.front());
    replies_.pop_front();
    return message;
  }
  for (size_t tries = 0; tries <= kNewsKinds; ++tries) {
    const size_t kind = turn_++ % (kNewsKinds + 1);
    if (Message message = kind < kNewsKinds ? takeNews(kind) : takeFrame()) return message;
  }
  return nullptr;
}

Message Visitor::takeNews(size_t kind) {
  return std::exchange(news_sent_[kind], news_[kind]) != news_[kind] ? news_[kind] : nullptr;
}

Message Visitor::takeFrame() {
  if (frames_asked_ == 0 || !frame_ || frame_->frame_number == frame_sent_) return nullptr;
  --frames_asked_;
  frame_sent_ = frame_->frame_number;
  return frame_;
}

}  // namespace flockd::web
