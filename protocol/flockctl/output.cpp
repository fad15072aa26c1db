#include "protocol/flockctl/output.h"

#include <unistd.h>

#include "common/files.h"
#include "common/json.h"

namespace flockd {

void reportFile(const Printer& printer, const std::filesystem::path& path, Json result) {
  result["file"] = path.string();
  if (descriptorNamed(path) != STDOUT_FILENO) printer.print(result);
}

}  // namespace flockd
