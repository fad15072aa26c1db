#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "common/temp_file.h"

namespace flockd::viewer {

// A file for a library or another program to write. It is written as a temporary file beside its
// path, and appears whole or not at all.
class OutputFile {
 public:
  // Throws InputError if it cannot be made, or if it exists and may not be overwritten.
  OutputFile(std::filesystem::path path, bool overwrite);

  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& tempPath() const { return temp_file_.path(); }
  void commit();

 private:
  std::filesystem::path path_;
  TempFile temp_file_;
  std::optional<TempFile> claim_;  // an empty file, so that nobody else takes the name
};

// The first of flock-001.EXTENSION, flock-002.EXTENSION and so on that is not taken.
std::filesystem::path unusedFileName(const std::string& extension);

// In lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

}  // namespace flockd::viewer
