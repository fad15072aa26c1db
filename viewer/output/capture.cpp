#include "viewer/output/capture.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "protocol/address.h"
#include "viewer/clock.h"
#include "viewer/output/picture.h"

namespace flockd::viewer {
namespace {

constexpr double kCapturePatienceSeconds = 10;

// ImGui takes a few frames to lay out its windows, and the stream to follow the camera.
constexpr uint64_t kSettlingFrames = 4;

}  // namespace

bool Capture::isAskedFor(const ViewerOptions& options) {
  return options.frames || !options.screenshot.empty();
}

Capture::Capture(const ViewerOptions& options)
    : printer_(options.json), wanted_(options.frames.value_or(1)), good_at_(secondsNow()) {
  if (!options.screenshot.empty()) {
    if (extensionOf(options.screenshot) != ".png") {
      throw InputError("bad_file", options.screenshot + ": a screenshot's name must end in .png");
    }
    screenshot_ = std::make_unique<OutputFile>(options.screenshot, options.overwrite);
  }
  if (!options.video.empty()) video_ = std::make_unique<Video>(options.video, options.overwrite);
  checkOutputs({{options.screenshot}, {options.video}},
               {options.recording, keyFileFor(options.key_file)});
  if (video_ && video_->isGif() && wanted_ > Video::kMostGifFrames) {
    throw InputError("too_large", fmt::format("a GIF holds at most {} frames; an MP4 has no limit",
                                              Video::kMostGifFrames));
  }
}

std::optional<double> Capture::frameRate() const {
  return video_ ? std::optional<double>(video_->frameRate()) : std::nullopt;
}

bool Capture::afterDrawing(const Session& session, unsigned width, unsigned height) {
  const WatchedRun& watched = session.watched;
  if (!watched.sceneFitsFrame() || !watched.error_message.empty()) {
    if (secondsNow() < good_at_ + kCapturePatienceSeconds) return false;
    throw std::runtime_error(watched.error_message.empty() ? "no frame came from " + watched.source
                                                           : watched.error_message);
  }
  good_at_ = secondsNow();
  if (settled_ < kSettlingFrames) {
    ++settled_;
    first_at_ = good_at_;
    return false;
  }
  measure(session);
  if (video_) {
    const Picture picture = readPicture(width, height);
    if (!video_->takes(picture))
      throw std::runtime_error("the window was resized during the video");
    video_->add(picture);
  }
  if (++drawn_ == wanted_ && screenshot_) writePng(readPicture(width, height), *screenshot_);
  return drawn_ == wanted_;
}

void Capture::finish() {
  if (video_ && drawn_ > 0) video_->finish();
  const std::string report = fmt::format(
      R"({{"frames": {}, "frame_rate": {:.1f}, "oldest_frame_ms": {:.1f}, "frame_bytes": {}, )"
      R"("agents_shown": {}}})",
      drawn_, drawn_ > 0 ? static_cast<double>(drawn_) / (good_at_ - first_at_) : 0, oldest_ms_,
      frame_bytes_, agents_shown_);
  printer_.printsTables() ? printer_.print(parseJson(report)) : printer_.printRow(report);
  if (drawn_ < wanted_) {
    throw std::runtime_error(fmt::format("stopped after {} of {} frames", drawn_, wanted_));
  }
}

void Capture::measure(const Session& session) {
  const ViewFrame& frame = *session.watched.frame;
  frame_bytes_ = frame.byteCount();
  agents_shown_ = session.marks.size();
  if (session.player || frame.paused) return;
  const std::chrono::duration<double, std::milli> age =
      std::chrono::system_clock::now() - frame.made_at;
  oldest_ms_ = std::max(oldest_ms_, age.count());
}

}  // namespace flockd::viewer
