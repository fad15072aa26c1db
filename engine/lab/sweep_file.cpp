#include "engine/lab/sweep_file.h"

#include <fmt/core.h>
#include <sys/file.h>

#include <system_error>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"

namespace flockd {
namespace {

InputError notThisSweeps(const std::string& path, const std::string& reason) {
  return {"bad_file", fmt::format("{} {}; choose another --out, or remove it", path, reason)};
}

void requireSameSettings(const std::string& path, const Json& settings) {
  const std::string settings_path = SweepFile::settingsPath(path);
  if (!std::filesystem::exists(settings_path)) {
    throw notThisSweeps(path,
                        fmt::format("exists, with no {} to say it is this sweep's", settings_path));
  }
  const Json stored = parseValue(readFile(settings_path, SIZE_MAX));
  for (const auto& [key, value] : settings.items()) {
    if (stored.contains(key) && stored.at(key) == value) continue;
    throw notThisSweeps(path, fmt::format("is from a sweep with different settings ({})", key));
  }
}

// The name might belong to a file of the user's own.
void requireReplaceable(const std::string& settings_path) {
  if (!std::filesystem::exists(settings_path)) return;
  const Json stored = Json::parse(readFile(settings_path, SIZE_MAX), nullptr, false);
  if (!stored.contains("sweep_format")) throw notThisSweeps(settings_path, "is not a sweep's");
}

}  // namespace

SweepFile::SweepFile(const std::string& path, const Json& settings, const std::string& header,
                     size_t total_rows, const std::function<std::string(size_t)>& row_start)
    : path_(path), file_(nullptr, std::fclose) {
  if (std::filesystem::is_other(path)) throw InputError("usage", "--out must be a regular file");
  file_.reset(std::fopen(path.c_str(), "abe"));
  if (!file_) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  // Some cluster file systems have no locks; only one that is held matters.
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError("bad_file", path + " is being written by another sweep");
  }

  const std::string text = readFile(path, SIZE_MAX);
  if (text.empty()) {
    requireReplaceable(settingsPath(path));
    writeFile(settingsPath(path), toText(settings, 2) + "\n");
  } else {
    requireSameSettings(path, settings);
  }

  size_t kept = 0;
  // Passes one line that begins as it should. False at the end, or at a line that was cut short.
  const auto keep = [&](const std::string& start) {
    const std::string_view rest = std::string_view(text).substr(kept);
    if (!rest.starts_with(start) && !start.starts_with(rest)) {
      throw notThisSweeps(path, fmt::format("was changed after its first {} runs", rows_));
    }
    const size_t end = rest.find('\n', start.size() - 1);
    if (end != std::string_view::npos) kept += end + 1;
    return end != std::string_view::npos;
  };
  const bool has_header = keep(header);
  while (has_header && rows_ < total_rows && keep(row_start(rows_))) ++rows_;
  if (kept < text.size()) {
    if (rows_ == total_rows) throw notThisSweeps(path, "has more rows than this sweep");
    std::filesystem::resize_file(path, kept);
  }
  if (!has_header) write(header);
}

void SweepFile::append(const std::string& row) {
  write(row);
  ++rows_;
}

void SweepFile::write(const std::string& text) {
  if (std::fputs(text.c_str(), file_.get()) >= 0 && std::fflush(file_.get()) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

}  // namespace flockd
