// A map file.
#include "common/json.h"
#include "engine/scenario/floor_map.h"
#include "tests/fuzz/support.h"

void flockd::fuzzOne(std::string_view input) {
  Json scenario = parseJson(R"({"path_cell_size": 5,
      "species": [{"name": "people", "count": 5, "goal": "door"}],
      "goals": [{"name": "door", "shape": "circle", "center": [5, 5], "radius": 4}]})");
  scenario["map"] = {{"rows", parseMap(input)}, {"cell_size", 10}};
  Run run(scenario);
  exercise(run);
}
