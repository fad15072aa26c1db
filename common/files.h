#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace flockd {

// The whole of a file or pipe. Throws InputError if it cannot be read or is longer than max_bytes.
std::string readFile(const std::filesystem::path& path, size_t max_bytes);

// A file that appears whole or not at all: what was at its path stays until commit().
// A device or pipe, such as /dev/stdout, is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  void require(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path draft_;  // empty when writing directly
  std::FILE* file_ = nullptr;
};

void writeFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace flockd
