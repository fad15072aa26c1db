#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace flockd::viewer {

// What the viewer needs to show. The daemon is asked for nothing else.
struct FeedRequest {
  std::string topic;
  std::optional<uint32_t> agent;
  bool metrics = false;
};

// A source of frames: a live daemon or a recording.
class Feed {
 public:
  virtual ~Feed() = default;

  // Brings a WatchedRun up to date, and never waits. Clears the agent if it is gone.
  virtual void update(FeedRequest& request) = 0;

  // The present time in seconds, on the clock that stamps the frames' arrival.
  virtual double clock() const = 0;
};

}  // namespace flockd::viewer
