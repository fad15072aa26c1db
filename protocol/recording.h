#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/files.h"
#include "common/records.h"
#include "common/system.h"

// A recording holds frames of the viewers' topic, and the scenario each time that it changed.
// Each is compressed alone, so a player can seek, and a file cut short is good up to the cut.
namespace flockd {

constexpr FileFormat kRecordingFormat{"FLOCKREC", 1, "recording"};

// It makes a new file, which takes the place of an older one at the first frame. So whoever is
// reading the older one keeps it.
class RecordingWriter {
 public:
  explicit RecordingWriter(std::filesystem::path path) : path_(std::move(path)) {}

  // The JSON text of `scenario` in the reply to `get`. One must come before the first frame.
  void addScenario(std::string_view text);
  void addFrame(std::string_view frame, std::chrono::microseconds since_start);

 private:
  void add(char kind, std::chrono::microseconds time, std::string_view content);

  std::filesystem::path path_;
  std::optional<AtomicFile> file_;
  std::string unwritten_ = fileHeader(kRecordingFormat);
};

// Another program may change the file while it is open. So its first `bytes_kept` stay in memory,
// and later records are checked each time that they are read.
// Every error is an InputError that names the file.
class Recording {
 public:
  explicit Recording(const std::filesystem::path& path, uint64_t bytes_kept = 256 << 20);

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
  struct Record {
    uint64_t offset, size;  // of the payload
    std::string header;
    std::string payload;  // empty if it is not kept
  };

  struct Frame {
    std::chrono::microseconds time;
    Record record;
    size_t scenario;
  };

  void index(uint64_t bytes_kept);
  std::string read(uint64_t offset, uint64_t size) const;
  std::optional<Record> recordAt(uint64_t offset) const;
  std::vector<uint8_t> unpack(const Record& record) const;

  std::filesystem::path path_;
  Descriptor file_;
  std::vector<Frame> frames_;
  std::vector<Record> scenarios_;
  bool cut_short_ = false;
};

}  // namespace flockd
