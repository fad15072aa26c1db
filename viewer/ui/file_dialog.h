#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "viewer/session.h"

namespace flockd::viewer {

// Lets the user choose a scenario file to open, or a name to save under.
class FileDialog {
 public:
  // Once a frame. It opens when the session asks for it.
  void show(Session& session);

 private:
  struct Entry {
    bool is_file;
    std::string name;
  };

  void enter(const std::filesystem::path& folder);
  bool showEntries();
  bool accept(Session& session);

  bool saves_ = false;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;  // folders first
  std::string name_, error_;
  std::filesystem::path to_replace_;  // the user has been told that it exists
};

}  // namespace flockd::viewer
