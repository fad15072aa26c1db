#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "common/files.h"
#include "engine/sim/world.h"

namespace flockd {

// Writes agents in id order, with digits that read back exactly. A path that ends in .xyz or
// .extxyz gets extended XYZ, and any other CSV. The file appears on commit().
class StateWriter {
 public:
  enum class Content { kOneState, kTrajectory };

  StateWriter(const std::filesystem::path& path, Content content);

  static bool namesXyz(const std::filesystem::path& path);

  void write(const World& world);
  void commit() { file_.commit(); }

 private:
  void writeCsv(const World& world);
  void writeXyz(const World& world);

  AtomicFile file_;
  Content content_;
  bool xyz_;
  bool has_header_ = false;
};

}  // namespace flockd
