#include "engine/lab/output/gnuplot.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/process.h"
#include "common/text.h"

namespace flockd {

// Every byte is an octal escape.
std::string plotText(std::string_view text) {
  std::string escaped;
  for (const unsigned char byte : excerpt(text)) {
    escaped += fmt::format("\\{:03o}", byte < ' ' ? 0x20 : byte);
  }
  return '"' + escaped + '"';
}

std::string terminalFor(const std::filesystem::path& path) {
  if (equalIgnoringCase(path.extension().string(), ".png")) return "pngcairo font 'sans,10'";
  if (equalIgnoringCase(path.extension().string(), ".svg")) return "svg font 'sans,12'";
  throw InputError("usage", path.string() + ": a plot's name must end in .png or .svg");
}

std::string runGnuplot(const std::string& script) {
  const std::optional<std::string> plot =
      filterThrough({"gnuplot", "--default-settings"}, script,
                    "--plot and --heatmap need gnuplot (Debian's gnuplot-nox)");
  if (!plot) throw std::runtime_error("gnuplot could not draw the plot");
  return *plot;
}

}  // namespace flockd
