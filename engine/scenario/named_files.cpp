#include "engine/scenario/named_files.h"

#include <map>
#include <sstream>

#include "common/csv.h"
#include "common/files.h"
#include "common/floor_plan.h"
#include "common/json.h"
#include "common/text.h"
#include "engine/scenario/drawings/drawing.h"
#include "engine/scenario/field.h"
#include "engine/scenario/figures.h"
#include "engine/scenario/floor_map.h"
#include "engine/scenario/weights.h"

namespace flockd {
namespace {

// What is not a list is left for the scenario's checks to refuse.
void forEachIn(Json& scenario, const char* key, auto visit) {
  if (!scenario.contains(key) || !scenario[key].is_array()) return;
  for (Json& entry : scenario[key]) visit(entry);
}

void readMapFile(Json& scenario, const FileSource& source) {
  if (!scenario.contains("map") || !scenario["map"].contains("file")) return;
  Json& map = scenario["map"];
  checkValue({.type = Field::Type::kText}, map["file"], "map.file");
  const std::string name = map["file"], text = source(name);
  try {
    map["rows"] = parseMap(text);
  } catch (const InputError& error) {
    throw error.within(name);
  }
  map.erase("file");
}

void readFloorPlanFile(Json& scenario, const FileSource& source) {
  if (!scenario.contains("floor_plan") || !scenario["floor_plan"].contains("file")) return;
  Json& plan = scenario["floor_plan"];
  checkValue({.type = Field::Type::kText}, plan["file"], "floor_plan.file");
  if (plan.contains("wkt"))
    throw InputError("bad_floor_plan", "'floor_plan' takes either a 'file' or its 'wkt', not both");
  const std::string name = plan["file"], text = source(name);
  try {
    plan["wkt"] = parseFloorPlan(withoutByteOrderMark(text)).wkt;
  } catch (const InputError& error) {
    throw error.within(name);
  }
  plan.erase("file");
}

void readFigureFile(Json& figure, const FileSource& source) {
  if (!figure.contains("file")) return;
  checkValue({.type = Field::Type::kText}, figure["file"], "figures.file");
  const std::string name = figure["file"];
  if (namesPicture(name)) {
    const std::string bytes = source(name);
    try {
      figure["rows"] = rowsOf(readPicture(name, bytes));
    } catch (const InputError& error) {
      throw error.within(name);
    }
  } else {
    CsvReader table(name, std::make_unique<std::istringstream>(source(name)), {"x", "y"});
    readFigure(table, figure);
  }
  figure.erase("file");
}

void readWeightsFile(Json& owner, const FileSource& source) {
  if (!owner.contains("network") || !owner["network"].is_string()) return;
  const std::string name = owner["network"], text = source(name);
  try {
    owner["network"] = toJson(readNetwork(parseJson(text), "network"));
  } catch (const InputError& error) {
    throw error.within(name);
  }
}

}  // namespace

FileSource filesIn(const std::filesystem::path& folder) {
  return [folder](const std::string& name) {
    return readFile(folder / name, kLargestScenarioFileBytes);
  };
}

std::string shippedFile(const std::string& name) {
  static const std::map<std::string_view, std::string_view> kFiles{
#include "shipped_data.inc"
  };
  return std::string(kFiles.at(std::filesystem::path(name).filename().native()));
}

void readNamedFiles(Json& scenario, const FileSource& source) {
  readMapFile(scenario, source);
  readFloorPlanFile(scenario, source);
  forEachIn(scenario, "figures", [&](Json& figure) { readFigureFile(figure, source); });
  forEachIn(scenario, "species", [&](Json& species) { readWeightsFile(species, source); });
  readWeightsFile(scenario, source);
}

void readNamedScenarios(Json& value, ScenarioSource source) {
  if (!value.is_structured()) return;
  for (Json& member : value) readNamedScenarios(member, source);
  if (!value.contains("cmd") || value["cmd"] != "load_scenario" || value.contains("scenario") ||
      !value.contains("name") || !value["name"].is_string())
    return;
  try {
    value["scenario"] = source(value["name"]);
    value.erase("name");
  } catch (const InputError&) {
    return;
  }
}

}  // namespace flockd
