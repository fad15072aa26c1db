#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "viewer/session.h"

namespace flockd::viewer {

// The command line.
struct ViewerOptions {
  std::string control, key_file, recording;
  unsigned width = 1280, height = 800;
  std::optional<float> ui_scale;
  std::optional<double> frame_rate;
  DisplayOptions look;
  double zoom = 1;
  bool shows_flock = false;

  std::string screenshot, video;
  std::optional<uint64_t> frames;
  bool overwrite = false, json = false;
};

}  // namespace flockd::viewer
