#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// Journals, checkpoints and recordings share one layout: eight letters that name the kind of file,
// its version, and then records, each with its size and checksums in front.
namespace flockd {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie");

struct FileFormat {
  std::string_view magic;
  uint32_t version;
  std::string_view name;  // for messages
};

constexpr size_t kRecordHeaderBytes = 16;

std::string fileHeader(const FileFormat& format);
std::string recordHeader(std::string_view payload);
std::string recordHeader(std::span<const std::string_view> pieces_of_payload);

template <class T>
std::string_view bytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// These take from the front of `bytes`, and throw InputError if there are too few.
std::string_view takeBytes(std::string_view& bytes, uint64_t count);

template <class T>
T takeValue(std::string_view& bytes) {
  T value;
  std::memcpy(&value, takeBytes(bytes, sizeof value).data(), sizeof value);
  return value;
}

class RecordReader {
 public:
  enum class Ending {
    kClean,
    kTorn,    // the last record was not finished
    kDamaged  // a bad record has more behind it
  };

  // Throws InputError for another kind of file, and with the code "newer_format" for that.
  RecordReader(std::string_view file, const FileFormat& format);

  // The next payload. After the last good one it gives nothing, and ending() says why.
  std::optional<std::string_view> next();
  Ending ending() const { return ending_; }

  // Where the next record starts.
  uint64_t offset() const { return offset_; }
  void seek(uint64_t offset) { offset_ = offset; }

 private:
  std::string_view file_;
  uint64_t offset_;
  Ending ending_ = Ending::kClean;
};

// A file's bytes, read only as they are touched.
class MappedFile {
 public:
  // Throws InputError, which is temporary unless there is no such file.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(memory_), size_}; }

 private:
  void* memory_ = nullptr;
  size_t size_ = 0;
};

}  // namespace flockd
