#include "engine/store/run_folder.h"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>

#include <algorithm>

#include "common/error.h"

namespace flockd {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> filesEndingIn(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;  // throws if access is denied
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().string().ends_with(extension)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

fs::path RunFolder::checkpoint(uint64_t journal_offset) const {
  return path / fmt::format("{:015}.checkpoint", journal_offset);
}

fs::path RunFolder::save(const std::string& name) const {
  checkFileName(name);
  return path / (name + ".save");
}

std::vector<fs::path> RunFolder::checkpoints() const {
  std::vector<fs::path> files = filesEndingIn(path, ".checkpoint");
  std::erase_if(files, [&](const fs::path& file) {  // they get deleted, so match strictly
    return file != checkpoint(std::strtoull(file.stem().c_str(), nullptr, 10));
  });
  return files;
}
std::vector<fs::path> RunFolder::saves() const { return filesEndingIn(path, ".save"); }
std::vector<fs::path> RunFolder::keyframes() const { return filesEndingIn(path, ".keyframe"); }
std::vector<fs::path> RunFolder::tempFiles() const {
  std::vector<fs::path> files = filesEndingIn(path, ".part");
  std::erase_if(files, [](const fs::path& file) {  // NAME.PID.part
    const fs::path kind = file.stem().stem().extension();
    return kind != ".checkpoint" && kind != ".save";
  });
  return files;
}

uint64_t RunFolder::bytesBesideJournal() const {
  return bytesOfFiles({scenario()}) + bytesOfFiles(checkpoints()) + bytesOfFiles(saves());
}

Descriptor RunFolder::tryLock() const {
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder.isOpen()) throw std::system_error(errno, std::generic_category(), path.string());
  return flock(folder.number(), LOCK_EX | LOCK_NB) == 0 ? std::move(folder) : Descriptor();
}

std::vector<fs::path> RunFolder::olderCheckpoints() const {
  std::vector<fs::path> files = checkpoints();
  if (!files.empty()) files.pop_back();
  return files;
}

fs::path defaultRunsFolder() {
  if (const fs::path state = environment("XDG_STATE_HOME"); state.is_absolute()) {
    return state / "flockd/runs";
  }
  if (const fs::path home = environment("HOME"); home.is_absolute()) {
    return home / ".local/state/flockd/runs";
  }
  throw InputError("usage", "HOME is not set, so give --run-dir or --no-run-dir");
}

std::vector<RunFolder> runsIn(const fs::path& runs) {
  std::vector<std::pair<fs::file_time_type, fs::path>> dated;
  for (const fs::path& path : filesEndingIn(runs, "")) {
    // A run that cannot be read is still a run: passing over it would resume an older one.
    std::error_code failure;
    const fs::file_time_type written = fs::last_write_time(RunFolder{path}.journal(), failure);
    if (!failure) {
      dated.emplace_back(written, path);
    } else if (failure == std::errc::permission_denied || !RunFolder{path}.checkpoints().empty()) {
      dated.emplace_back(fs::last_write_time(path), path);
    }
  }
  std::ranges::sort(dated, std::greater());
  std::vector<RunFolder> found;
  for (const auto& [written, path] : dated) found.push_back({path});
  return found;
}

RunFolder newRunIn(const fs::path& runs) {
  if (fs::create_directories(runs)) fs::permissions(runs, fs::perms::owner_all);
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  const std::string name = fmt::format("{:%Y-%m-%d_%H%M%S}", local);
  RunFolder folder;
  do {
    folder.path = unusedName(runs / name);
  } while (!fs::create_directory(folder.path));  // another daemon was quicker
  return folder;
}

fs::path unusedName(const fs::path& path) {
  fs::path name = path;
  for (int n = 2; fs::exists(fs::symlink_status(name)); ++n) {
    name = fmt::format("{}-{}", path.string(), n);
  }
  return name;
}

uint64_t bytesOfFiles(const std::vector<fs::path>& files) {
  uint64_t total = 0;
  for (const fs::path& file : files) {
    std::error_code absent;
    const uint64_t size = fs::file_size(file, absent);
    if (!absent) total += size;
  }
  return total;
}

}  // namespace flockd
