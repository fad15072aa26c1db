#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/files.h"
#include "common/json.h"

namespace flockd {

// A sweep's table, which grows by whole rows in their final order, so it is also the record of
// how far the sweep has come. PATH.json beside it holds the settings that it belongs to.
// A table that is sent to a stream has neither past nor settings.
class SweepFile {
 public:
  struct Layout {
    Json settings;
    std::string key_cells;  // the header's, before `seed`
    std::vector<std::string> metrics;
    size_t rows = 0;
    std::function<std::string(size_t)> row_start;  // the text that row i begins with
  };

  // Reads how far the table has come.
  // Throws InputError, and changes nothing, if the file is another sweep's or is in use.
  SweepFile(const std::string& path, Layout layout);

  size_t rows() const { return rows_; }

  // The model that made the rows.
  uint32_t model() const { return model_; }

  // A table keeps the columns that it began with, though a newer version may measure more.
  const std::vector<std::string>& metrics() const { return metrics_; }

  // Where the rows can be read while this object lives.
  std::string readablePath() const;

  // Moves the rows and their settings to a new name, which it gives.
  std::string setAside();

  // Comes before append(). The rows that are there must be those of today's model.
  void goOn();
  void append(const std::string& row);

  static std::string settingsPath(const std::string& path) { return path + ".json"; }

  // Whether the file is a table or its settings.
  static bool belongsToASweep(const std::string& path);

 private:
  void readSettings();
  void readRows();
  std::string headerRow() const;
  void write(const std::string& text);

  std::string path_;
  Layout layout_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::optional<AtomicFile> stream_;  // then file_ is a temporary copy
  std::vector<std::string> metrics_;
  uint32_t model_;
  size_t rows_ = 0;
  uint64_t whole_bytes_ = 0;  // found in the header and the rows that were not cut short
};

}  // namespace flockd
