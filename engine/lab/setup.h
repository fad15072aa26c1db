#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/control/run.h"
#include "engine/lab/subcommand.h"

namespace flockd {

// What every experiment on a scenario is told.
struct Setup {
  std::string scenario;
  std::vector<std::string> assignments;
  int threads = 0;
  std::string simd = "avx512";
  std::string init;  // a state file, for the subcommands that offer one
  uint64_t start_tick = 0;

  // SCENARIO, --set and --threads, then the subcommand's own.
  std::vector<Option> optionsWith(const std::vector<Option>& own);
  Option simdOption();
  Option initOption();

  Json load() const;
  Run start(const Json& loaded) const;
  Json onThreads(const std::function<Json()>& experiment) const;

  // Adds what a report needs for the experiment to be repeated: settings, seed and init.
  void describe(Json loaded, Json& report) const;

  // Refuses paths that would replace the scenario or each other. Empty ones are passed over.
  void requireOwnFiles(std::vector<std::string> paths) const;
};

}  // namespace flockd
