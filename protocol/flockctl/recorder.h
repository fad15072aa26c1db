#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "protocol/flockctl/feed.h"
#include "protocol/recording.h"

namespace flockd {

// Writes a feed's frames to a recording. Its seconds are counted by the frames' own times, so
// frames that the network holds up still get in.
class Recorder {
 public:
  Recorder(Feed& feed, const std::filesystem::path& path, FeedLimits limits)
      : feed_(feed), writer_(path), limits_(limits) {}

  void add(const StreamMessage& delivery);

  size_t frames() const { return frames_; }
  double seconds() const { return std::chrono::duration<double>(length_).count(); }

  // Whether there are limits, and none has been reached.
  bool isShortOfLimit() const;

 private:
  Feed& feed_;
  RecordingWriter writer_;
  const FeedLimits limits_;
  std::chrono::system_clock::time_point first_made_;
  std::optional<uint64_t> revision_;
  std::chrono::microseconds length_{0};
  size_t frames_ = 0;
};

}  // namespace flockd
