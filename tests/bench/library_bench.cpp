// Times work on the embedded engine, for interface_bench.py to set the other interfaces against.
//
// usage: library_bench SCENARIO.json TASKS.json
//
// A task is a command. Three more are known: "step", "copy" (all agents, in id order) and, first in
// the list, "steer" (an `act` on the first species). It prints the seconds of the start and of
// each.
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

Json steeringOfFirstSpecies(Run& run) {
  const World& world = run.world();
  const Json ids =
      run.apply({{"cmd", "observe"}, {"species", world.settings().species[0].name}}).at("ids");
  const std::vector<uint8_t> zeros(ids.get_binary().size() * world.space().dimensions());
  return {{"cmd", "act"}, {"ids", ids}, {"accelerations", Json::binary(zeros)}};
}

Json timeTasks(const char* scenario_file, const Json& tasks) {
  const Clock::time_point launch = Clock::now();
  Run run(readJson(scenario_file));
  Json seconds = Json::array({secondsSince(launch)});
  const Json steering = tasks.at(0).at("cmd") == "steer" ? steeringOfFirstSpecies(run) : Json();
  for (const Json& task : tasks) {
    const Clock::time_point start = Clock::now();
    if (task.at("cmd") == "step") {
      run.step();
    } else if (task.at("cmd") == "copy") {
      run.world().agents();
    } else {
      run.apply(task.at("cmd") == "steer" ? steering : task);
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
