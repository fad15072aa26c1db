#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "protocol/client.h"
#include "protocol/subscriber.h"

namespace flockd {

// When to stop following a stream, besides Ctrl-C.
struct FeedLimits {
  std::optional<double> seconds;
  std::optional<size_t> messages;
};

// A subscription to one topic of one daemon, which ends when that daemon does.
class Feed {
 public:
  // `socket` is "stream" or "events", as `status` names them.
  Feed(Client& client, const char* socket, const std::string& topic, FeedLimits limits);

  // Gives nothing once a limit is reached. Throws ConnectionError if the daemon goes away.
  std::optional<StreamMessage> next();

  Subscriber& subscriber() { return subscriber_; }

  // For a command that changes nothing. It is sent again if only the connection was lost.
  Json ask(const Json& question);

  // Moves the time limit to so long from now.
  void endAfter(std::chrono::duration<double> time);

 private:
  Feed(Client& client, const Json& status, const char* socket, const std::string& topic,
       FeedLimits limits);

  Client& client_;
  const std::string instance_;
  Subscriber subscriber_;
  FeedLimits limits_;
  const std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  size_t given_ = 0;
};

// Whether Ctrl-C or SIGTERM has come since the first call.
bool isInterrupted();

}  // namespace flockd
