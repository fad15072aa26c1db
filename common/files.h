#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/temp_file.h"

namespace flockd {

// The whole of a file or pipe. Throws InputError if it cannot be read or is longer than max_bytes.
std::string readFile(const std::filesystem::path& path, size_t max_bytes);

// Whether an argument that may also be the name of something built in is a path: it has a dot or a
// slash, or there is such a file.
bool namesFile(const std::string& argument);

// Lists the files that readFile() reads on this thread while it lives. They are a job's inputs.
class FilesRead {
 public:
  FilesRead();
  FilesRead(const FilesRead&) = delete;
  FilesRead& operator=(const FilesRead&) = delete;
  ~FilesRead();

  const std::vector<std::filesystem::path>& paths() const { return paths_; }

 private:
  std::vector<std::filesystem::path> paths_, *outer_;
};

// The descriptor that a path such as /dev/stdout or /dev/fd/3 stands for.
std::optional<int> descriptorNamed(const std::filesystem::path& path);

// Whether it is such a descriptor, a device or a pipe. Writing to one replaces nothing.
bool isStream(const std::filesystem::path& path);

struct Output {
  std::filesystem::path path;
  std::string_view magic{};  // if it is a save or a recording, that of its FileFormat
};

// The rule for the files that a user names as outputs; ask it before any work. None may replace an
// input, another output, a write-protected file or a run folder's own files. A journal, save or
// recording elsewhere gives way only to one of its kind. Empty paths and streams always pass.
// Throws InputError, or for a path that cannot be written, what writing it would throw.
void checkOutputs(const std::vector<Output>& outputs,
                  const std::vector<std::filesystem::path>& inputs = {});

// A file that appears whole or not at all: what was at its path stays until commit().
// A stream is written directly, from where it stands.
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
  std::optional<TempFile> temp_file_;  // none for a stream
  std::FILE* file_ = nullptr;
};

void writeFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace flockd
