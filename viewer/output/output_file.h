#pragma once

#include <filesystem>
#include <string>

namespace flockd {

// A file for a library or another program to write. It is written as a draft beside its path, and
// appears whole or not at all.
class OutputFile {
 public:
  // Throws InputError if it cannot be made, or if it exists and may not be overwritten.
  OutputFile(std::filesystem::path path, bool overwrite);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& draft() const { return draft_; }
  void commit();

 private:
  std::filesystem::path path_, draft_;
  bool holds_name_ = false;  // by an empty file, which nobody else can then claim
};

// The first of flock-001.EXTENSION, flock-002.EXTENSION and so on that is not taken.
std::filesystem::path unusedFileName(const std::string& extension);

// In lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

}  // namespace flockd
