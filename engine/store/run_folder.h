#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "common/system.h"

namespace flockd {

// The names of a run's files.
struct RunFolder {
  std::filesystem::path path;

  std::filesystem::path scenario() const { return path / "scenario.json"; }
  std::filesystem::path journal() const { return path / "journal"; }
  std::filesystem::path checkpoint(uint64_t journal_offset) const;
  std::filesystem::path save(const std::string& name) const;  // throws InputError for a bad name

  bool holdsRun() const { return std::filesystem::exists(journal()) || !checkpoints().empty(); }
  std::vector<std::filesystem::path> checkpoints() const;       // oldest first
  std::vector<std::filesystem::path> olderCheckpoints() const;  // than the newest
  std::vector<std::filesystem::path> saves() const;
  std::vector<std::filesystem::path> keyframes() const;
  std::vector<std::filesystem::path> tempFiles() const;  // of writes that a crash cut short
  uint64_t bytesBesideJournal() const;

  // Locks the folder while the result lives. The result is not open if another daemon has the lock.
  Descriptor tryLock() const;
};

// Where runs go when no folder is named: flockd/runs in the user's state directory.
std::filesystem::path defaultRunsFolder();

// The runs in a folder of runs, the most recently written first.
std::vector<RunFolder> runsIn(const std::filesystem::path& runs);

// Makes an empty folder there, named for the time.
RunFolder newRunIn(const std::filesystem::path& runs);

// The path itself if no file has it, or else the first free one of PATH-2, PATH-3...
std::filesystem::path unusedName(const std::filesystem::path& path);

uint64_t bytesOfFiles(const std::vector<std::filesystem::path>& files);

}  // namespace flockd
