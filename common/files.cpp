#include "common/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "common/error.h"

namespace flockd {
namespace fs = std::filesystem;
namespace {

thread_local std::vector<fs::path>* files_read = nullptr;

fs::path resolved(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); }

bool sameFile(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent) || (!b.empty() && !isStream(b) && resolved(a) == resolved(b));
}

// Known by name, so that damaged ones and those that were set aside are kept too.
// A new save may be put there, for the daemon to load.
bool belongsToRunFolder(const fs::path& path) {
  if (!fs::is_regular_file(path.parent_path() / "journal")) return false;
  const std::string name = path.filename();
  return name == "scenario.json" || name == "journal" || name.starts_with("journal.aside") ||
         name.find(".checkpoint") != std::string::npos ||
         (name.ends_with(".save") && fs::exists(path));
}

// Empty if there is none.
std::string reasonToKeep(const Output& output) {
  constexpr std::array<std::array<std::string_view, 2>, 3> kKinds = {
      {{"FLOCKJNL", "journal"}, {"FLOCKCKP", "save or checkpoint"}, {"FLOCKREC", "recording"}}};
  if (belongsToRunFolder(resolved(output.path))) return "is one of a run folder's own files";
  if (!fs::is_regular_file(output.path)) return "";
  if (access(output.path.c_str(), R_OK | W_OK) != 0 && errno == EACCES) return "is protected";
  std::string start(kKinds[0][0].size(), '\0');
  std::ifstream(output.path, std::ios::binary).read(start.data(), std::ssize(start));
  for (const auto& [magic, kind] : kKinds) {
    if (start == magic && magic != output.magic) return fmt::format("is a {}", kind);
  }
  return "";
}

}  // namespace

std::string readFile(const fs::path& path, size_t max_bytes) {
  if (files_read != nullptr) files_read->push_back(path);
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

FilesRead::FilesRead() : outer_(std::exchange(files_read, &paths_)) {}
FilesRead::~FilesRead() { files_read = outer_; }

std::optional<int> descriptorNamed(const fs::path& path) {
  constexpr int kMostLinks = 40;
  std::error_code failed;
  fs::path link = fs::absolute(path, failed);
  for (int hop = 0; hop < kMostLinks && fs::is_symlink(link, failed); ++hop) {
    if (fs::equivalent(link.parent_path(), "/proc/self/fd", failed)) {
      return std::stoi(link.filename());
    }
    link = link.parent_path() / fs::read_symlink(link);
  }
  return std::nullopt;
}

bool isStream(const fs::path& path) { return descriptorNamed(path) || fs::is_other(path); }

void checkOutputs(const std::vector<Output>& outputs, const std::vector<fs::path>& inputs) {
  std::vector<fs::path> earlier;
  for (const Output& output : outputs) {
    if (output.path.empty() || isStream(output.path)) continue;
    const auto same = [&](const fs::path& other) { return sameFile(output.path, other); };
    if (std::ranges::any_of(earlier, same)) {
      throw InputError("usage",
                       output.path.string() + " is named twice; each file needs a name of its own");
    }
    const std::string reason = std::ranges::any_of(inputs, same)
                                   ? "is named twice, as an input and as an output"
                                   : reasonToKeep(output);
    if (!reason.empty()) {
      throw InputError("bad_file", fmt::format("{} {}; give the output another name",
                                               output.path.string(), reason));
    }
    const AtomicFile never_committed(output.path);
    earlier.push_back(output.path);
  }
}

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  if (const std::optional<int> descriptor = descriptorNamed(path)) {
    // Opening it by name would start the file anew, though the shell's >> asked to add to it.
    file_ = fdopen(fcntl(*descriptor, F_DUPFD_CLOEXEC, 0), "wb");
  } else if (fs::exists(path) && !fs::is_regular_file(path)) {
    file_ = std::fopen(path.c_str(), "wbe");
  } else {
    path_ = resolved(path);  // replace a link's target, not the link
    temp_file_.emplace(fmt::format("{}.{}.part", path_.string(), getpid()));
    file_ = std::fopen(temp_file_->path().c_str(), "wbe");
  }
  require(file_ != nullptr);
}

AtomicFile::~AtomicFile() { static_cast<void>(std::fclose(file_)); }

void AtomicFile::write(std::string_view bytes) {
  require(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_) == 1);
}

void AtomicFile::commit() {
  require(std::fflush(file_) == 0);
  if (!temp_file_) return;
  require(fsync(fileno(file_)) == 0);
  temp_file_->renameTo(path_);
  temp_file_.reset();
  // The new name is durable only once its folder is.
  const int folder = open(path_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  fsync(folder);
  close(folder);
}

void AtomicFile::require(bool succeeded) const {
  if (succeeded) return;
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

bool namesFile(const std::string& argument) {
  std::error_code ignored;
  const auto status = std::filesystem::status(argument, ignored);
  return argument.find_first_of("./") != std::string::npos ||
         (exists(status) && !is_directory(status));
}

void writeFile(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace flockd
