#include "common/records.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#define XXH_INLINE_ALL  // so that a program that embeds the engine need not link it
#include <xxhash.h>

#include "common/error.h"
#include "common/system.h"

namespace flockd {
namespace {

struct RecordHeader {
  uint64_t size;
  uint32_t size_check;  // tells a damaged size from a record that was cut short
  uint32_t payload_check;
};

static_assert(sizeof(RecordHeader) == kRecordHeaderBytes);

uint32_t checksum(std::string_view bytes) {
  return static_cast<uint32_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

}  // namespace

std::string fileHeader(const FileFormat& format) {
  return std::string(format.magic).append(bytesOf(format.version));
}

std::string recordHeader(std::string_view payload) { return recordHeader(std::span(&payload, 1)); }

std::string recordHeader(std::span<const std::string_view> pieces_of_payload) {
  XXH3_state_t hash;
  XXH3_64bits_reset(&hash);
  uint64_t size = 0;
  for (const std::string_view piece : pieces_of_payload) {
    XXH3_64bits_update(&hash, piece.data(), piece.size());
    size += piece.size();
  }
  const auto payload_check = static_cast<uint32_t>(XXH3_64bits_digest(&hash));
  return std::string(bytesOf(RecordHeader{size, checksum(bytesOf(size)), payload_check}));
}

std::string_view takeBytes(std::string_view& bytes, uint64_t count) {
  if (count > bytes.size()) throw InputError("bad_file", "it is truncated");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

RecordReader::RecordReader(std::string_view file, const FileFormat& format)
    : file_(file), offset_(fileHeader(format).size()) {
  if (!file.starts_with(format.magic)) {
    throw InputError("bad_file", fmt::format("not a flockd {}", format.name));
  }
  file.remove_prefix(format.magic.size());
  if (const auto version = takeValue<uint32_t>(file); version > format.version) {
    throw InputError("newer_format",
                     fmt::format("a {} of format {}, from a newer flockd; this one reads format {}",
                                 format.name, version, format.version));
  }
}

std::optional<std::string_view> RecordReader::next() {
  const auto end = [this](Ending why) {
    ending_ = why;
    return std::nullopt;
  };
  if (offset_ >= file_.size()) return end(Ending::kClean);
  std::string_view rest = file_.substr(offset_);
  if (rest.size() < sizeof(RecordHeader)) return end(Ending::kTorn);
  const auto header = takeValue<RecordHeader>(rest);
  if (header.size_check != checksum(bytesOf(header.size))) return end(Ending::kDamaged);
  if (header.size > rest.size()) return end(Ending::kTorn);
  const std::string_view payload = takeBytes(rest, header.size);
  if (header.payload_check != checksum(payload)) {
    return end(rest.empty() ? Ending::kTorn : Ending::kDamaged);
  }
  offset_ += sizeof header + header.size;
  return payload;
}

MappedFile::MappedFile(const std::filesystem::path& path) {
  std::error_code error;
  size_ = std::filesystem::file_size(path, error);
  if (!error && size_ > 0) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (file.isOpen()) memory_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (!file.isOpen() || memory_ == MAP_FAILED) error.assign(errno, std::generic_category());
  }
  if (!error) return;
  const std::string message = fmt::format("cannot read {}: {}", path.string(), error.message());
  if (error == std::errc::no_such_file_or_directory) throw InputError("bad_file", message);
  throw InputError::temporary(error == std::errc::not_enough_memory ? "limit" : "bad_file",
                              message);
}

MappedFile::~MappedFile() {
  if (memory_ != nullptr) munmap(memory_, size_);
}

}  // namespace flockd
