// The text of a scenario.
#include "common/json.h"
#include "tests/fuzz/support.h"

void flockd::fuzzOne(std::string_view input) {
  Json scenario = parseJson(input);
  if (!isSmall(scenario)) return;
  if (scenario.is_object()) scenario.emplace("count", 20);
  Run run(scenario);
  exercise(run);
}
