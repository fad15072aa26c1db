#include "protocol/flockctl/output.h"

#include <fmt/core.h>
#include <unistd.h>

#include "common/files.h"
#include "common/json.h"

namespace flockd {

void printText(std::string_view text) {
  fmt::print("{}", text);
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
}

void printResult(const Json& result) {
  printText(toText(result, isatty(STDOUT_FILENO) != 0 ? 2 : -1) + '\n');
}

void reportFile(const std::filesystem::path& path, Json result) {
  result["file"] = path.string();
  if (descriptorNamed(path) != STDOUT_FILENO) printResult(result);
}

}  // namespace flockd
