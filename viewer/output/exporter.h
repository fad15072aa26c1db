#pragma once

#include <future>
#include <list>
#include <memory>

#include "viewer/output/video.h"
#include "viewer/session.h"

namespace flockd::viewer {

// Writes the files that keys and buttons ask for, under new names in the current folder.
class Exporter {
 public:
  explicit Exporter(Session& session) : session_(session) {}

  // Finishes a video that is still being taken.
  ~Exporter();

  // Once a frame, when it is drawn. A failure becomes a notice.
  void afterDrawing(unsigned width, unsigned height);

 private:
  void start(Export wanted, unsigned width, unsigned height);
  void film(unsigned width, unsigned height);
  void stopFilming();
  void reportFinished(std::chrono::seconds wait);

  Session& session_;
  std::unique_ptr<Video> video_;
  double next_picture_at_ = 0;
  std::list<std::future<std::string>> finishing_;  // each gives the name of its file
};

}  // namespace flockd::viewer
