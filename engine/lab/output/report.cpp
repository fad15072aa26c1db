#include "engine/lab/output/report.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/json.h"
#include "common/terminal_text.h"

namespace flockd {

Json reportOf(Run& run) {
  Json report = run.apply({{"cmd", "metrics"}});
  const World& world = run.world();
  report["tick"] = world.tick();
  report["count"] = world.count();
  report["simd"] = simdName(world.simd());
  report["device"] = world.hardware().name();
  return report;
}

Json givenScenario(Run& run) { return run.apply({{"cmd", "get"}}).at("given"); }

void warnAbout(const std::string& path, const std::string& warning) {
  Warnings().show(path + ": " + warning);
}

void Warnings::show(const Run& run, const std::string& place) {
  for (const std::string& warning : run.warnings()) show(place + warning);
}

void Warnings::show(const std::string& warning) {
  constexpr int kMostShown = 10;
  if (shown_ == kMostShown) return;
  fmt::print(stderr, "flocklab: {}\n", printable(warning));
  if (++shown_ == kMostShown) fmt::print(stderr, "flocklab: no more warnings are shown\n");
}

std::vector<size_t> findMetrics(const std::vector<std::string>& names,
                                const std::vector<std::string>& columns) {
  std::vector<size_t> indices;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(columns, name);
    if (found == columns.end()) throw unknownName("metric", name, columns);
    indices.push_back(found - columns.begin());
  }
  return indices;
}

}  // namespace flockd
