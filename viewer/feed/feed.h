#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace flockd::viewer {

// What the viewer wants to know. The daemon is asked for no more.
struct FeedRequest {
  std::string topic;
  std::optional<uint32_t> agent;
  bool metrics = false;
};

// Where frames come from.
class Feed {
 public:
  virtual ~Feed() = default;

  // Brings a WatchedRun up to date, and never waits. Clears the agent if it is gone.
  virtual void update(FeedRequest& request) = 0;

  // The seconds that frames arrive by.
  virtual double clock() const = 0;
};

}  // namespace flockd::viewer
