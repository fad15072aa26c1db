#pragma once

#include <memory>

#include "protocol/subscriber.h"
#include "viewer/clock.h"
#include "viewer/feed/channel.h"
#include "viewer/feed/feed.h"
#include "viewer/feed/watched.h"

namespace flockd {

// Watches whichever daemon is at an address, now or later.
class LiveFeed : public Feed {
 public:
  LiveFeed(const Address& control, Watched& watched);

  void update(Interest& interest) override;
  double clock() const override { return secondsNow(); }

  Channel& commands() { return commands_; }

 private:
  void pollChannels();
  void askStatus(double now);
  void takeStatus(const Json& status);
  void askScene();
  void askMetrics(double now);
  void askInspection(Interest& interest, double now);

  Address control_;
  Watched& watched_;

  // Apart, so that a slow answer on one holds up neither of the others.
  Channel pulse_, questions_, commands_;

  std::unique_ptr<NewestSubscriber> stream_;
  std::string daemon_;  // tells one daemon from the next
  std::optional<uint64_t> scene_revision_, measured_tick_;
  std::optional<uint32_t> missing_agent_;
  double status_due_ = 0, metrics_due_ = 0, inspection_due_ = 0;
};

}  // namespace flockd
