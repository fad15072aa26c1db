// A state file, for a 2-D or 3-D world as its length is even or odd.
#include "common/json.h"
#include "engine/io/state_reader.h"
#include "tests/fuzz/support.h"

void flockd::fuzzOne(std::string_view input) {
  Json scenario = parseJson(R"({"count": 0, "species": [{"name": "boids"}, {"name": "hawk"}]})");
  if (input.size() % 2 == 1) scenario["world"] = {1000, 700, 500};
  const Run empty(scenario);
  Run run(scenario, readState(fileHolding(input), empty.world().settings(), 0).agents, 0);
  exercise(run);
}
