#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/files.h"
#include "engine/sim/world.h"

namespace flockd {

// Writes agents in id order, in the format that the path's ending names, or else as CSV. Text has
// digits that read back exactly. The file appears on commit().
// A .vtp or .ply file holds one tick, so such a trajectory is a series: NAME_000000.vtp and so on.
// Each of its files appears as it is written, and the first replaces the whole earlier series.
class StateWriter {
 public:
  enum class Content { kOneState, kTrajectory };
  enum class Format { kCsv, kXyz, kVtp, kPly };

  StateWriter(const std::filesystem::path& path, Content content);

  static Format formatOf(const std::filesystem::path& path);

  // Of a trajectory with this name. The later ones are those that an earlier series has left.
  static std::filesystem::path firstFileOf(const std::filesystem::path& path);
  static std::vector<std::filesystem::path> laterFilesOf(const std::filesystem::path& path);

  void write(const World& world);
  void commit();

 private:
  void writeCsv(AtomicFile& file, const World& world) const;

  std::filesystem::path path_;
  Content content_;
  std::optional<AtomicFile> file_;  // none for a series
  size_t frames_ = 0;
};

}  // namespace flockd
