#pragma once

#include <filesystem>
#include <optional>

#include "protocol/recording.h"
#include "viewer/feed/feed.h"
#include "viewer/feed/watched_run.h"

namespace flockd::viewer {

// Plays a recording at the pace that it was made, and stops at its end.
class Player : public Feed {
 public:
  // Throws InputError if the file, or its first frame, cannot be shown.
  Player(const std::filesystem::path& file, WatchedRun& watched);

  void update(FeedRequest& request) override;
  double clock() const override { return clock_; }

  // From now on each update moves on by so many seconds, however long it took: for a video.
  void keepPace(double seconds) { fixed_pace_ = seconds; }

  void togglePause();
  void stepFrame();
  void seek(double seconds);

  double position() const { return position_; }
  double duration() const { return timeOf(recording_.frameCount() - 1); }

  double speed = 1;

 private:
  double timeOf(size_t index) const;
  void show(size_t index);
  void setPaused(bool paused);

  Recording recording_;
  WatchedRun& watched_;
  std::optional<size_t> index_, scenario_number_;
  std::optional<double> fixed_pace_;
  double position_ = 0;
  double clock_ = 0, updated_at_ = 0;
};

}  // namespace flockd::viewer
