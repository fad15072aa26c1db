#pragma once

#include <atomic>
#include <filesystem>

namespace flockd {

// The path of a temporary file. The file is removed when this object is destroyed, or when a signal
// ends the process. Signals that the program handles or ignores are left alone.
class TempFile {
 public:
  explicit TempFile(std::filesystem::path path);
  TempFile(const TempFile&) = delete;
  TempFile& operator=(const TempFile&) = delete;
  ~TempFile();

  const std::filesystem::path& path() const { return path_; }

  // Gives the file its final name.
  void renameTo(const std::filesystem::path& name);

 private:
  void unlist();

  std::filesystem::path path_;
  std::atomic<const std::string*>* listed_ = nullptr;  // null once it is renamed
};

// For signal handlers: removes every temporary file, and lets the signal end the process.
void endBySignal(int signal);

}  // namespace flockd
