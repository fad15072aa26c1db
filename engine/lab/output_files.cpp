#include "engine/lab/output_files.h"

#include <set>

#include "common/error.h"
#include "common/files.h"

namespace flockd {

void requireDistinctFiles(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    if (path.empty() || fs::is_other(path)) continue;
    if (!seen.insert(fs::weakly_canonical(fs::absolute(path))).second) {
      throw InputError("usage", path + " is named twice; each file needs a name of its own");
    }
  }
}

void checkWritable(const std::string& path) {
  if (path.empty() || std::filesystem::is_other(path)) return;
  const AtomicFile never_committed(path);
}

}  // namespace flockd
