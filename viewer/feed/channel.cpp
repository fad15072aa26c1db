#include "viewer/feed/channel.h"

#include <algorithm>

#include "common/json.h"

namespace flockd::viewer {

struct Channel::Request {
  Json command;
  Handlers handlers;
};

Channel::Channel(const Address& control, Notices& notices) : client_(control), notices_(notices) {}

Channel::~Channel() = default;

void Channel::send(const Json& command, Handlers handlers) {
  if (const std::string slot = handlers.slot; !slot.empty() && isBusy(slot)) {
    next_in_slot_[slot] = std::make_unique<Request>(Request{command, std::move(handlers)});
    return;
  }
  client_.send(command);
  under_way_.push_back(std::move(handlers));
}

bool Channel::isBusy(const std::string& slot) const {
  return std::ranges::count(under_way_, slot, &Handlers::slot) > 0;
}

void Channel::poll() {
  while (!under_way_.empty()) {
    std::optional<Json> reply;
    try {
      reply = client_.receive(std::chrono::milliseconds(0));
    } catch (const ConnectionError&) {
      under_way_.clear();
      next_in_slot_.clear();
      throw;
    }
    if (!reply) return;
    const Handlers handlers = std::move(under_way_.front());
    under_way_.pop_front();
    if (const auto next = next_in_slot_.extract(handlers.slot)) {
      send(next.mapped()->command, next.mapped()->handlers);
    }
    handle(handlers, *reply);
  }
}

void Channel::handle(const Handlers& handlers, const Json& reply) {
  try {
    if (reply.at("ok") == true) {
      for (const Json& warning : reply.value("warnings", Json::array())) notices_.warn(warning);
      if (handlers.done) handlers.done(reply);
    } else if (handlers.refused) {
      handlers.refused(reply.at("error").at("message"));
    } else {
      notices_.warn(reply.at("error").at("message"));
    }
  } catch (const std::exception& error) {
    notices_.warn(std::string("cannot read the daemon's reply: ") + error.what());
  }
}

}  // namespace flockd::viewer
