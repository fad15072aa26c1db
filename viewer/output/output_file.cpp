#include "viewer/output/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>

#include "common/error.h"
#include "common/system.h"

namespace flockd::viewer {
namespace {

bool createEmpty(const std::filesystem::path& path) {
  return Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)).isOpen();
}

}  // namespace

OutputFile::OutputFile(std::filesystem::path path, bool overwrite)
    : path_(std::move(path)),
      temp_file_(path_.parent_path() / fmt::format(".{}.{}", getpid(), path_.filename().string())) {
  if (createEmpty(path_)) {
    claim_.emplace(path_);
    return;
  }
  if (errno != EEXIST) {
    throw InputError("bad_file",
                     fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
  }
  if (!overwrite) {
    throw InputError("file_exists", path_.string() + " exists; give --overwrite to replace it");
  }
  if (!is_regular_file(path_))
    throw InputError("bad_file", path_.string() + " is not a plain file");
}

void OutputFile::commit() {
  temp_file_.renameTo(path_);
  if (claim_) claim_->renameTo(path_);  // which keeps what now has that name
}

std::filesystem::path unusedFileName(const std::string& extension) {
  for (int number = 1;; ++number) {
    std::filesystem::path path = fmt::format("flock-{:03}{}", number, extension);
    if (!exists(symlink_status(path))) return path;
  }
}

std::string extensionOf(const std::filesystem::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

}  // namespace flockd::viewer
