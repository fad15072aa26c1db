#include "common/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "common/error.h"

namespace flockd {
namespace fs = std::filesystem;

std::string readFile(const fs::path& path, size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (file.read(piece.data(), piece.size()).gcount() > 0) {
    bytes.append(piece.data(), file.gcount());
    if (bytes.size() > max_bytes) {
      throw InputError("limit", fmt::format("{}: longer than {} bytes", path.string(), max_bytes));
    }
  }
  if (!file.eof()) {
    throw InputError("bad_file", fmt::format("cannot read {}: {}", path.string(),
                                             std::generic_category().message(errno)));
  }
  return bytes;
}

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  if (!fs::exists(path) || fs::is_regular_file(path)) {
    path_ = fs::weakly_canonical(fs::absolute(path));  // replace a link's target, not the link
    draft_ = fmt::format("{}.{}.part", path_.string(), getpid());
  }
  file_ = std::fopen((draft_.empty() ? path_ : draft_).c_str(), "wbe");
  require(file_ != nullptr);
}

AtomicFile::~AtomicFile() {
  static_cast<void>(std::fclose(file_));
  if (!draft_.empty()) unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  require(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_) == 1);
}

void AtomicFile::commit() {
  require(std::fflush(file_) == 0);
  if (draft_.empty()) return;
  require(fsync(fileno(file_)) == 0);
  fs::rename(draft_, path_);
  draft_.clear();
  // The new name is durable only once its folder is.
  const int folder = open(path_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  fsync(folder);
  close(folder);
}

void AtomicFile::require(bool succeeded) const {
  if (succeeded) return;
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

void writeFile(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace flockd
