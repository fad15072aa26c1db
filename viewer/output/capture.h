#pragma once

#include <memory>
#include <optional>

#include "common/printer.h"
#include "viewer/options.h"
#include "viewer/output/video.h"

namespace flockd::viewer {

// A run of so many frames, as --screenshot, --video and --frames ask for.
class Capture {
 public:
  static bool isAskedFor(const ViewerOptions& options);

  // Claims the files at once. Throws InputError if it cannot.
  explicit Capture(const ViewerOptions& options);

  // The frame rate of the video, if there is one.
  std::optional<double> frameRate() const;

  // Once a frame, when it is drawn. Returns true when there are enough.
  // Throws if there is nothing to show for several seconds.
  bool afterDrawing(const Session& session, unsigned width, unsigned height);

  // Completes the files and prints a report. Throws if there were too few frames.
  void finish();

 private:
  void measure(const Session& session);

  Printer printer_;
  uint64_t wanted_;
  std::unique_ptr<OutputFile> screenshot_;
  std::unique_ptr<Video> video_;

  uint64_t settled_ = 0, drawn_ = 0;
  double good_at_, first_at_ = 0;
  double oldest_ms_ = 0;
  size_t frame_bytes_ = 0, agents_shown_ = 0;
};

}  // namespace flockd::viewer
