#include "protocol/recording.h"

#include <zstd.h>

#include <algorithm>

#include "common/error.h"

namespace flockd {
using std::chrono::microseconds;
namespace {

constexpr char kScenarioRecord = 'S';
constexpr char kFrameRecord = 'F';
constexpr uint64_t kMaxUnpackedBytes = 256 << 20;
constexpr microseconds kLongestRecording = std::chrono::years(10);

}  // namespace

RecordingWriter::RecordingWriter(const std::filesystem::path& path)
    : path_(path), file_(path, std::ios::binary) {
  file_ << fileHeader(kRecordingFormat);
}

void RecordingWriter::addScenario(std::string_view text) { add(kScenarioRecord, {}, text); }

void RecordingWriter::addFrame(std::string_view frame, microseconds since_start) {
  add(kFrameRecord, since_start, frame);
}

void RecordingWriter::add(char kind, microseconds time, std::string_view content) {
  std::string packed(ZSTD_compressBound(content.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), content.data(), content.size(), 1));
  const std::string payload = kind + std::string(bytesOf(int64_t{time.count()})) + packed;
  if (!(file_ << recordHeader(payload) << payload << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }
}

Recording::Recording(const std::filesystem::path& path) : path_(path), file_(path) {
  try {
    index();
  } catch (const InputError& error) {
    throw error.within(path.string());
  }
}

void Recording::index() {
  RecordReader reader(file_.bytes(), kRecordingFormat);
  microseconds latest{0};
  while (std::optional<std::string_view> record = reader.next()) {
    const auto kind = takeValue<char>(*record);
    latest = std::clamp(microseconds(takeValue<int64_t>(*record)), latest, kLongestRecording);
    if (kind == kScenarioRecord) scenarios_.push_back(*record);
    if (kind == kFrameRecord && !scenarios_.empty()) {
      frames_.push_back({latest, *record, scenarios_.size() - 1});
    }
  }
  cut_short_ = reader.ending() != RecordReader::Ending::kClean;
  if (frames_.empty()) throw InputError("bad_file", "the recording has no whole frame");
}

size_t Recording::indexAt(microseconds time) const {
  const auto later = std::ranges::upper_bound(frames_, time, {}, &Frame::time);
  return std::max<size_t>(later - frames_.begin(), 1) - 1;
}

std::vector<uint8_t> Recording::frame(size_t index) const { return unpack(frames_[index].packed); }

std::string Recording::scenarioAt(size_t index) const {
  const std::vector<uint8_t> text = unpack(scenarios_[frames_[index].scenario]);
  return {text.begin(), text.end()};
}

std::vector<uint8_t> Recording::unpack(std::string_view packed) const {
  const uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size <= kMaxUnpackedBytes) {  // zstd's error values are larger
    std::vector<uint8_t> bytes(size);
    if (ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) == size) return bytes;
  }
  throw InputError("bad_file", path_.string() + ": a record cannot be unpacked");
}

}  // namespace flockd
