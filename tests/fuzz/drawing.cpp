// The rows of a picture as a scenario holds them, and a text, as figures.
#include "engine/scenario/drawings/drawing.h"

#include <sstream>

#include "common/json.h"
#include "tests/fuzz/support.h"

void flockd::fuzzOne(std::string_view input) {
  if (input.starts_with('"')) {
    const Json text = parseJson(input);
    if (text.is_string()) stipple(drawText(text.get<std::string>()), 20);
    return;
  }
  Json rows = Json::array();
  std::istringstream lines{std::string(input)};
  for (std::string line; std::getline(lines, line);) rows.push_back(line);
  stipple(readRows(rowsOf(readRows(rows))), 20);
}
