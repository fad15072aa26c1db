#pragma once

#include <memory>

#include "protocol/subscriber.h"
#include "viewer/clock.h"
#include "viewer/feed/channel.h"
#include "viewer/feed/feed.h"
#include "viewer/feed/watched_run.h"

namespace flockd::viewer {

// Watches whichever daemon is at an address, now or later.
class LiveFeed : public Feed {
 public:
  LiveFeed(const Address& control, WatchedRun& watched);

  void update(FeedRequest& request) override;
  double clock() const override { return secondsNow(); }

  Channel& commands() { return commands_; }

 private:
  void pollChannels();
  void askStatus(double now);
  void takeStatus(const Json& status);
  void askScene();
  void askMetrics(double now);
  void askInspection(FeedRequest& request, double now);

  Address control_;
  WatchedRun& watched_;

  // Separate connections, so that a slow reply on one does not delay the others.
  Channel status_channel_, query_channel_, commands_;

  std::unique_ptr<NewestSubscriber> stream_;
  std::string daemon_;  // tells one daemon from the next
  std::optional<uint64_t> scene_revision_;
  std::optional<std::array<uint64_t, 3>>
      measured_;  // the tick, count and scene of the last metrics
  std::optional<uint32_t> missing_agent_;
  double status_due_ = 0, measured_at_ = 0, inspection_due_ = 0;
};

}  // namespace flockd::viewer
