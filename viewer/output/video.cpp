#include "viewer/output/video.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string>

#include "common/error.h"
#include "common/process.h"

namespace flockd::viewer {
namespace {

using Arguments = std::vector<std::string>;

bool namesGif(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  if (extension != ".gif" && extension != ".mp4") {
    throw InputError("bad_file", path.string() + ": a video's name must end in .mp4 or .gif");
  }
  return extension == ".gif";
}

Arguments encodingOf(bool gif) {
  if (gif) {
    return {"-vf",
            "vflip,scale='min(960,iw)':-1:flags=area,split[a][b];[a]palettegen=max_colors=64[p];"
            "[b][p]paletteuse=dither=none"};
  }
  // Most players need even sides and this pixel format.
  return {"-vf",       "vflip,pad=ceil(iw/2)*2:ceil(ih/2)*2",
          "-pix_fmt",  "yuv420p",
          "-preset",   "veryfast",
          "-crf",      "18",
          "-movflags", "+faststart"};
}

}  // namespace

Video::Video(const std::filesystem::path& path, bool overwrite)
    : is_gif_(namesGif(path)), file_(path, overwrite) {}

Video::~Video() { awaitEncoder(); }

bool Video::takes(const Picture& picture) const {
  if (frame_count_ == 0) return true;
  return picture.width == width_ && picture.height == height_ &&
         !(is_gif_ && frame_count_ >= kMostGifFrames);
}

void Video::add(const Picture& picture) {
  if (frame_count_++ == 0) {
    width_ = picture.width;
    height_ = picture.height;
    start();
  }
  for (size_t sent = 0; sent < picture.pixels.size();) {
    const ssize_t more = write(pipe_.number(), &picture.pixels[sent], picture.pixels.size() - sent);
    if (more < 0 && errno != EINTR) {
      throw std::runtime_error("ffmpeg stopped while writing " + path().string());
    }
    sent += std::max<ssize_t>(more, 0);
  }
}

void Video::finish() {
  if (!awaitEncoder()) throw std::runtime_error("ffmpeg could not write " + path().string());
  file_.commit();
}

void Video::start() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  const Descriptor input(ends[0]);
  pipe_ = Descriptor(ends[1]);

  Arguments arguments{"ffmpeg",     "-y",
                      "-loglevel",  "error",
                      "-f",         "rawvideo",
                      "-pix_fmt",   "rgb0",
                      "-s",         fmt::format("{}x{}", width_, height_),
                      "-framerate", std::to_string(frameRate()),
                      "-i",         "pipe:"};
  std::ranges::copy(encodingOf(is_gif_), std::back_inserter(arguments));
  arguments.push_back("file:" + file_.tempPath().string());
  encoder_ = startProgram(arguments, input.number(), STDOUT_FILENO, "a video needs ffmpeg");
}

bool Video::awaitEncoder() {
  pipe_ = Descriptor();
  int status = 0;
  return encoder_ != 0 && waitpid(std::exchange(encoder_, 0), &status, 0) > 0 && status == 0;
}

}  // namespace flockd::viewer
