// Times the embedded engine, which interface_bench.py compares the other interfaces with.
//
// usage: library_bench SCENARIO.json TASKS.json
//
// A task is a command, or "step" for one step. It prints the seconds that each task took.
#include <fmt/core.h>

#include <chrono>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "engine/control/run.h"

namespace flockd {
namespace {

using Clock = std::chrono::steady_clock;

Json readJson(const char* path) { return parseJson(readFile(path, size_t{1} << 30)); }

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Json timeTasks(const char* scenario_file, const Json& tasks) {
  Run run(readJson(scenario_file));
  Json seconds = Json::array();
  for (const Json& task : tasks) {
    const Clock::time_point start = Clock::now();
    if (task.at("cmd") == "step") {
      run.step();
    } else {
      run.apply(task);
    }
    seconds.push_back(secondsSince(start));
  }
  return seconds;
}

}  // namespace
}  // namespace flockd

int main(int argc, char** argv) {
  using namespace flockd;
  return exitStatusOf("library_bench", [&] {
    if (argc != 3) throw InputError("usage", "give SCENARIO.json and TASKS.json");
    withThreads(0, [&] { fmt::print("{}\n", toText(timeTasks(argv[1], readJson(argv[2])))); });
    return 0;
  });
}
