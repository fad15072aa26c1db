#include "common/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "common/json.h"
#include "common/table.h"

namespace flockd {
namespace {

// Removes and names the parts of a report that repeat the input or break the metrics down. They
// would bury the rest.
std::vector<std::string> takeDetails(Json& report) {
  std::vector<std::string> taken;
  for (const char* name : {"histograms", "settings", "species"}) {
    if (!report.contains(name) || !report[name].is_object()) continue;
    report.erase(name);
    taken.emplace_back(name);
  }
  return taken;
}

// The whole world's, each with its deviation beside it.
Json meansInBrief(const Json& means) {
  Json brief = Json::object();
  for (const auto& [name, mean] : means.items()) {
    if (name.starts_with("species.") || name.ends_with("_std")) continue;
    const Json deviation = means.value(name + "_std", Json());
    const bool varies = mean.is_number() && deviation.is_number() && deviation > 0;
    brief[name] =
        varies ? Json(fmt::format("{:.5g} ± {:.2g}", mean.get<double>(), deviation.get<double>()))
               : mean;
  }
  return brief;
}

}  // namespace

Printer::Printer(bool wants_json, std::FILE* stream)
    : stream_(stream), prints_tables_(!wants_json && isatty(fileno(stream)) != 0) {}

void Printer::print(const Json& result) const {
  prints_tables_ ? printTable(result) : printText(toText(result) + '\n');
}

void Printer::printRow(std::string_view json) const {
  printText(
      (prints_tables_ ? rowOf(parseJson(json, kMaxWrittenJsonDepth), width()) : std::string(json)) +
      '\n');
}

void Printer::printTable(const Json& result) const {
  Json shown = result;
  const std::vector<std::string> details = takeDetails(shown);
  if (shown.contains("average") && shown["average"].is_object())
    shown["average"] = meansInBrief(shown["average"]);
  // In a pipe, a line has one name, for grep.
  printText(tableOf(shown, {.width = width(), .columns = prints_tables_ ? 3U : 1U}));
  if (!details.empty()) printText(fmt::format("\n--json adds: {}\n", fmt::join(details, ", ")));
}

void Printer::printText(std::string_view text) const {
  fmt::print(stream_, "{}", text);
  if (std::fflush(stream_) != 0 || std::ferror(stream_) != 0)
    throw std::runtime_error("cannot write to standard output");
}

size_t Printer::width() const {
  constexpr size_t kNarrowest = 40;
  winsize terminal{};
  ioctl(fileno(stream_), TIOCGWINSZ, &terminal);
  return terminal.ws_col == 0 ? TableSize{}.width : std::max<size_t>(terminal.ws_col, kNarrowest);
}

}  // namespace flockd
