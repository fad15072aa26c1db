#include "viewer/output/exporter.h"

#include <algorithm>
#include <utility>

#include "common/files.h"
#include "viewer/clock.h"

namespace flockd::viewer {
namespace {

// A picture is repeated to fill the time that it was on screen, but only for so long.
constexpr double kLongestStill = 0.1;

}  // namespace

Exporter::~Exporter() {
  if (video_) stopFilming();
  reportFinished(std::chrono::hours(1));
}

void Exporter::afterDrawing(unsigned width, unsigned height) {
  try {
    start(std::exchange(session_.wanted_export, Export::kNothing), width, height);
    if (video_) film(width, height);
  } catch (const std::exception& error) {
    session_.watched.notices.warn(error.what());
  }
  session_.filming = video_ != nullptr;
  reportFinished({});
}

void Exporter::start(Export wanted, unsigned width, unsigned height) {
  if (wanted == Export::kScreenshot) {
    auto file = std::make_unique<OutputFile>(unusedFileName(".png"), false);
    finishing_.push_back(std::async(std::launch::async,
                                    [picture = readPicture(width, height), png = std::move(file)] {
                                      writePng(picture, *png);
                                      return png->path().string();
                                    }));
  } else if (wanted == Export::kScenario && !session_.player && session_.watched.isReady()) {
    OutputFile file(unusedFileName(".json"), false);
    writeFile(file.tempPath(), session_.watched.scene.file_text);
    file.commit();
    session_.watched.notices.tell("saved " + file.path().string());
  } else if (wanted == Export::kMp4 || wanted == Export::kGif) {
    if (video_) return stopFilming();
    video_ =
        std::make_unique<Video>(unusedFileName(wanted == Export::kGif ? ".gif" : ".mp4"), false);
    next_picture_at_ = secondsNow();
  }
}

void Exporter::film(unsigned width, unsigned height) {
  const double now = secondsNow();
  if (now < next_picture_at_) return;
  next_picture_at_ = std::max(next_picture_at_, now - kLongestStill);
  const Picture picture = readPicture(width, height);
  std::unique_ptr<Video> video = std::move(video_);  // which goes if it throws
  for (; next_picture_at_ <= now && video->takes(picture);
       next_picture_at_ += 1.0 / video->frameRate()) {
    video->add(picture);
  }
  video_ = std::move(video);
  if (!video_->takes(picture)) stopFilming();
}

void Exporter::stopFilming() {
  finishing_.push_back(std::async(std::launch::async, [video = std::move(video_)] {
    video->finish();
    return video->path().string();
  }));
}

void Exporter::reportFinished(std::chrono::seconds wait) {
  finishing_.remove_if([&](std::future<std::string>& file) {
    if (file.wait_for(wait) != std::future_status::ready) return false;
    try {
      session_.watched.notices.tell("saved " + file.get());
    } catch (const std::exception& error) {
      session_.watched.notices.warn(error.what());
    }
    return true;
  });
}

}  // namespace flockd::viewer
