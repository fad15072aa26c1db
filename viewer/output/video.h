#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>

#include "common/system.h"
#include "viewer/output/output_file.h"
#include "viewer/output/picture.h"

namespace flockd::viewer {

// An MP4 or a GIF, by its extension, that ffmpeg encodes.
class Video {
 public:
  // ffmpeg holds all of a GIF in memory while it chooses the colours.
  static constexpr uint64_t kMostGifFrames = 500;

  // Throws InputError for another extension, and as OutputFile does.
  Video(const std::filesystem::path& path, bool overwrite);
  ~Video();

  bool isGif() const { return is_gif_; }
  int frameRate() const { return is_gif_ ? 25 : 30; }
  const std::filesystem::path& path() const { return file_.path(); }

  // It takes pictures of the size of its first, until it is full.
  bool takes(const Picture& picture) const;
  void add(const Picture& picture);

  // Waits for ffmpeg, and throws if it failed.
  void finish();

 private:
  void start();
  bool awaitEncoder();

  bool is_gif_;
  OutputFile file_;
  unsigned width_ = 0, height_ = 0;
  uint64_t frame_count_ = 0;
  pid_t encoder_ = 0;
  Descriptor pipe_;
};

}  // namespace flockd::viewer
