#pragma once

#include <optional>

#include "engine/server/view/view_encoder.h"
#include "protocol/recording.h"

namespace flockd {

// Writes a recording for flockview with a frame for each tick, however fast they are taken.
class TickRecorder {
 public:
  // Its first frame is the run as it is now.
  TickRecorder(const std::filesystem::path& path, const Run& run);

  void add(const Run& run);

 private:
  RecordingWriter writer_;
  ViewEncoder encoder_;
  std::optional<uint64_t> revision_;
  int64_t frames_ = 0;
};

}  // namespace flockd
