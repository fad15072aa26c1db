#pragma once

#include <optional>
#include <set>
#include <string>

#include "viewer/web/channel.h"
#include "viewer/web/frame_feed.h"

namespace flockd::web {

// Follows the daemon on behalf of all pages, so that a hundred cost it no more than one.
class RunWatcher {
 public:
  explicit RunWatcher(const Address& control);

  // With no topics, nobody looks, and only the status is asked for.
  void poll(const std::set<std::string>& topics);

  const News& news() const { return news_; }
  const std::optional<FrameFeed>& feed() const { return feed_; }  // none while it is away

  // It is live once it has told which commands it has. Just before that, it is neither.
  bool isAway() const { return !complaint_.empty(); }
  bool isLive() const { return feed_ && news_[kDescription]; }
  bool isOpenToWatchers(const std::string& command) const { return open_.contains(command); }

 private:
  void askWhatIsDue();
  void ask(Channel& channel, const Json& question, void (RunWatcher::*take)(Json reply));
  void takeStatus(const Json& status);
  void takeDescription(Json reply);
  void takeScenario(Json reply);
  void takeMetrics(Json reply);
  void loseDaemon(const std::string& why);
  void announce(NewsKind kind, Message message);

  Address control_;
  Channel status_channel_, scene_channel_, metrics_channel_;
  std::optional<FrameFeed> feed_;
  News news_;

  std::string instance_, complaint_, ground_source_;
  std::set<std::string> open_;
  double step_ms_ = 0;
  std::optional<uint64_t> scene_revision_, measured_tick_;
  Clock::time_point status_due_, scene_due_, metrics_due_;
};

}  // namespace flockd::web
