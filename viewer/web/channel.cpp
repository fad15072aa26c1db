#include "viewer/web/channel.h"

#include <utility>

#include "common/json.h"
#include "common/message.h"

namespace flockd::web {

Channel::Channel(Address control, Timeouts timeouts, int rest)
    : control_(std::move(control)), timeouts_(timeouts), rest_(rest) {}

void Channel::send(const Json& command, Handler handler) {
  if (!client_) client_.emplace(control_, timeouts_);
  client_->send(command);
  handler_ = std::move(handler);
  sent_at_ = Clock::now();
}

void Channel::poll() {
  if (!handler_) return;
  std::optional<Json> reply;
  try {
    reply = client_->receive({});
    if (!reply) return;
    // A reply may have waited for a long step or a start, which is no cost of this channel's.
    constexpr Clock::duration kLongestRest = std::chrono::seconds(2);
    ready_at_ = Clock::now() + std::min(rest_ * (Clock::now() - sent_at_), kLongestRest);
  } catch (const std::runtime_error& error) {
    client_.reset();
    reply = errorReply("away", error.what());
  }
  std::exchange(handler_, nullptr)(std::move(*reply));
}

}  // namespace flockd::web
