#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/json_fwd.h"
#include "engine/server/endpoints.h"

namespace flockd {

struct DaemonOptions {
  std::string scenario;  // empty for the defaults
  std::vector<std::string> assignments;
  ListenOptions listen;
  std::optional<double> rate;  // if not given: 60, or that of the resumed run
  bool paused = false;
  int threads = 0;
  std::string simd = "avx512", device = "cpu";

  std::string run_dir;
  bool no_run_dir = false;
  bool resume = false;
  double checkpoint_seconds = 30;
  double disk_cap_mib = 4096;
};

// Throws what runDaemon() would for these options, and otherwise gives a report with the scenario.
Json checkDaemon(const DaemonOptions& options);

// Returns once the daemon has been told to stop.
void runDaemon(const DaemonOptions& options);

}  // namespace flockd
