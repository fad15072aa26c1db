#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "common/records.h"

// A recording holds frames of the viewers' topic, and the scenario each time that it changed.
// Each is compressed alone, so a player can seek, and a file cut short is good up to the cut.
namespace flockd {

constexpr FileFormat kRecordingFormat{"FLOCKREC", 1, "recording"};

class RecordingWriter {
 public:
  explicit RecordingWriter(const std::filesystem::path& path);

  // The JSON text of `scenario` in the reply to `get`. One must come before the first frame.
  void addScenario(std::string_view text);
  void addFrame(std::string_view frame, std::chrono::microseconds since_start);

 private:
  void add(char kind, std::chrono::microseconds time, std::string_view content);

  std::filesystem::path path_;
  std::ofstream file_;
};

// Every error is an InputError that names the file.
class Recording {
 public:
  explicit Recording(const std::filesystem::path& path);

  size_t frameCount() const { return frames_.size(); }  // at least 1
  bool cutShort() const { return cut_short_; }

  // Since the start. It never decreases.
  std::chrono::microseconds timeOf(size_t index) const { return frames_[index].time; }

  // The last frame at or before this time, or else the first.
  size_t indexAt(std::chrono::microseconds time) const;

  // The bytes for a ViewFrame.
  std::vector<uint8_t> frame(size_t index) const;

  // The scenario in force at a frame, as JSON text, and a number that changes when it does.
  std::string scenarioAt(size_t index) const;
  size_t scenarioNumberAt(size_t index) const { return frames_[index].scenario; }

 private:
  struct Frame {
    std::chrono::microseconds time;
    std::string_view packed;
    size_t scenario;
  };

  void index();
  std::vector<uint8_t> unpack(std::string_view packed) const;

  std::filesystem::path path_;
  MappedFile file_;
  std::vector<Frame> frames_;
  std::vector<std::string_view> scenarios_;
  bool cut_short_ = false;
};

}  // namespace flockd
