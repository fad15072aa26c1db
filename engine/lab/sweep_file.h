#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>

#include "common/json_fwd.h"

namespace flockd {

// A sweep's table, which grows by whole rows in their final order, so it is also the record of
// how far the sweep has come. PATH.json beside it holds the settings that it belongs to.
class SweepFile {
 public:
  // Starts the table, or opens it to go on. `row_start(i)` is the text that row i begins with.
  // Throws InputError, and changes nothing, if the file is another sweep's or is in use.
  SweepFile(const std::string& path, const Json& settings, const std::string& header,
            size_t total_rows, const std::function<std::string(size_t)>& row_start);

  size_t rows() const { return rows_; }
  void append(const std::string& row);

  static std::string settingsPath(const std::string& path) { return path + ".json"; }

 private:
  void write(const std::string& text);

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  size_t rows_ = 0;
};

}  // namespace flockd
