#include "protocol/flockctl/feed.h"

#include <poll.h>

#include "common/json.h"
#include "common/system.h"
#include "protocol/missed_events.h"

namespace flockd {

Feed::Feed(Client& client, const char* socket, const std::string& topic, FeedLimits limits)
    : Feed(client, client.call({{"cmd", "status"}}), socket, topic, limits) {}

Feed::Feed(Client& client, const Json& status, const char* socket, const std::string& topic,
           FeedLimits limits)
    : client_(client),
      instance_(status.at("instance")),
      subscriber_(besideControl(client.address(), status.at(socket)), topic),
      limits_(limits) {}

std::optional<StreamMessage> Feed::next() {
  while (given_ != limits_.messages && !isInterrupted()) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - started_;
    if (limits_.seconds && spent.count() >= *limits_.seconds) break;
    if (std::optional<StreamMessage> delivery =
            subscriber_.receive(std::chrono::milliseconds(100))) {
      if (delivery->topic != kTallyKind) ++given_;
      return delivery;
    }
    if (ask({{"cmd", "status"}}).at("instance") != instance_) {
      throw ConnectionError(ConnectionError::Cause::kAbsent,
                            "another daemon has replaced the first one");
    }
  }
  return std::nullopt;
}

Json Feed::ask(const Json& question) {
  try {
    return client_.call(question);
  } catch (const ConnectionError& error) {
    if (error.cause() != ConnectionError::Cause::kClosed) throw;
    return client_.call(question);
  }
}

void Feed::endAfter(std::chrono::duration<double> time) {
  limits_.seconds = (std::chrono::steady_clock::now() - started_ + time) / std::chrono::seconds(1);
}

bool isInterrupted() {
  static const int kSignals = stopSignals();
  pollfd signals{kSignals, POLLIN, 0};
  return poll(&signals, 1, 0) > 0;
}

}  // namespace flockd
