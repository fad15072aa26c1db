#include "protocol/recording.h"

#include <fcntl.h>
#include <zstd.h>

#include <algorithm>

#include "common/error.h"

namespace flockd {
using std::chrono::microseconds;
namespace {

constexpr char kScenarioRecord = 'S';
constexpr char kFrameRecord = 'F';
constexpr size_t kKindAndTimeBytes = sizeof(char) + sizeof(int64_t);
constexpr uint64_t kMaxUnpackedBytes = 256 << 20;
constexpr microseconds kLongestRecording = std::chrono::years(10);

InputError readError() {
  return {"bad_file", "cannot read it: " + std::generic_category().message(errno)};
}

}  // namespace

void RecordingWriter::addScenario(std::string_view text) { add(kScenarioRecord, {}, text); }

void RecordingWriter::addFrame(std::string_view frame, microseconds since_start) {
  add(kFrameRecord, since_start, frame);
  if (!file_) file_.emplace(path_);
  file_->write(std::exchange(unwritten_, {}));
  file_->commit();
}

void RecordingWriter::add(char kind, microseconds time, std::string_view content) {
  std::string packed(ZSTD_compressBound(content.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), content.data(), content.size(), 1));
  const std::string payload = kind + std::string(bytesOf(int64_t{time.count()})) + packed;
  unwritten_.append(recordHeader(payload)).append(payload);
}

Recording::Recording(const std::filesystem::path& path, uint64_t bytes_kept)
    : path_(path), file_(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
  if (!file_.isOpen()) throw readError().within(path.string());
  try {
    index(bytes_kept);
  } catch (const InputError& error) {
    throw error.within(path.string());
  }
}

void Recording::index(uint64_t bytes_kept) {
  const std::string start = read(0, fileHeader(kRecordingFormat).size());
  uint64_t end = RecordReader(start, kRecordingFormat).offset();
  microseconds latest{0};
  while (std::optional<Record> record = recordAt(end)) {
    std::string_view payload = record->payload;
    const auto kind = takeValue<char>(payload);
    latest = std::clamp(microseconds(takeValue<int64_t>(payload)), latest, kLongestRecording);
    end = record->offset + record->size;
    if (end > bytes_kept) std::string().swap(record->payload);
    if (kind == kScenarioRecord) {
      scenarios_.push_back(std::move(*record));
    } else if (kind == kFrameRecord && !scenarios_.empty()) {
      frames_.push_back({latest, std::move(*record), scenarios_.size() - 1});
    }
  }
  cut_short_ = !read(end, 1).empty();
  if (frames_.empty()) throw InputError("bad_file", "the recording has no complete frame");
}

// Gives fewer bytes at the file's end. A mapping would raise SIGBUS once the file is truncated.
std::string Recording::read(uint64_t offset, uint64_t size) const {
  std::string bytes(size, '\0');
  const ssize_t count = pread(file_.number(), bytes.data(), size, static_cast<off_t>(offset));
  if (count < 0) throw readError();
  bytes.resize(count);
  return bytes;
}

// Gives nothing for a record that is torn or damaged.
std::optional<Recording::Record> Recording::recordAt(uint64_t offset) const {
  Record record{.offset = offset + kRecordHeaderBytes, .header = read(offset, kRecordHeaderBytes)};
  std::string_view header = record.header;
  if (header.size() < kRecordHeaderBytes) return std::nullopt;
  record.size = takeValue<uint64_t>(header);
  const bool is_in_file =
      record.size <= kKindAndTimeBytes + ZSTD_compressBound(kMaxUnpackedBytes) &&
      !read(record.offset + record.size - 1, 1).empty();
  if (!is_in_file) return std::nullopt;
  record.payload = read(record.offset, record.size);
  return recordHeader(record.payload) == record.header ? std::optional(std::move(record))
                                                       : std::nullopt;
}

size_t Recording::indexAt(microseconds time) const {
  const auto later = std::ranges::upper_bound(frames_, time, {}, &Frame::time);
  return std::max<size_t>(later - frames_.begin(), 1) - 1;
}

std::vector<uint8_t> Recording::frame(size_t index) const { return unpack(frames_[index].record); }

std::string Recording::scenarioAt(size_t index) const {
  const std::vector<uint8_t> text = unpack(scenarios_[frames_[index].scenario]);
  return {text.begin(), text.end()};
}

std::vector<uint8_t> Recording::unpack(const Record& record) const {
  std::string_view packed = record.payload;
  std::string reread;
  if (packed.empty()) {
    packed = reread = read(record.offset, record.size);
    if (recordHeader(reread) != record.header) {
      throw InputError("bad_file", path_.string() + " has changed since it was opened");
    }
  }
  packed.remove_prefix(kKindAndTimeBytes);
  const uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size <= kMaxUnpackedBytes) {  // zstd's error values are larger
    std::vector<uint8_t> bytes(size);
    if (ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) == size) return bytes;
  }
  throw InputError("bad_file", path_.string() + ": a record cannot be unpacked");
}

}  // namespace flockd
