#include "engine/scenario/scenario.h"

#include <algorithm>
#include <filesystem>

#include "common/error.h"
#include "common/files.h"
#include "engine/scenario/field.h"
#include "engine/scenario/floor_map.h"
#include "engine/scenario/named_files.h"
#include "engine/scenario/plan.h"

namespace flockd {
namespace {

constexpr size_t kLargestFileBytes = 64 << 20;

struct Shipped {
  std::string_view name, text;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the build decides its length
constexpr Shipped kShipped[] = {
#include "shipped_scenarios.inc"
};

void readMapFile(Json& scenario, const std::filesystem::path& folder) {
  if (!scenario.contains("map") || !scenario["map"].contains("file")) return;
  Json& map = scenario["map"];
  checkValue({.type = Field::Type::kText}, map["file"], "map.file");
  const std::filesystem::path path = folder / map["file"].get<std::string>();
  const std::string text = readFile(path, kLargestFileBytes);
  try {
    map["rows"] = parseMap(text);
  } catch (const InputError& error) {
    throw error.within(path.string());
  }
  map.erase("file");
}

bool namesFile(const std::string& argument) {
  std::error_code ignored;
  const auto status = std::filesystem::status(argument, ignored);
  return argument.find_first_of("./") != std::string::npos ||
         (exists(status) && !is_directory(status));
}

}  // namespace

Json loadScenario(const std::string& file_or_name, const std::vector<std::string>& assignments) {
  const bool is_file = namesFile(file_or_name);
  const std::string text = is_file ? readFile(file_or_name, kLargestFileBytes) : "{}";
  Json scenario = is_file || file_or_name.empty() ? Json() : shippedScenario(file_or_name);
  try {
    if (scenario.is_null()) scenario = parseJson(text);
    for (const std::string& assignment : assignments) {
      const auto [key, value] = parseAssignment(assignment);
      setKey(scenario, key, value);
    }
    readMapFile(scenario, std::filesystem::path(file_or_name).parent_path());
    readNamedFiles(scenario, filesIn(std::filesystem::path(file_or_name).parent_path()));
    checkScenario(scenario);
  } catch (const InputError& error) {
    throw file_or_name.empty() ? error : error.within(file_or_name);
  }
  return scenario;
}

Settings settingsOf(const Json& scenario) {
  uint64_t next_id = 1;
  return Plan::read(scenario, next_id).settings();
}

std::vector<std::string> shippedScenarioNames() {
  std::vector<std::string> names;
  for (const Shipped& shipped : kShipped) names.emplace_back(shipped.name);
  return names;
}

Json shippedScenario(const std::string& name) {
  const auto* found = std::ranges::find(kShipped, name, &Shipped::name);
  if (found == std::end(kShipped)) throw unknownName("scenario", name, shippedScenarioNames());
  Json scenario = parseJson(found->text);
  readNamedFiles(scenario, shippedFile);
  return scenario;
}

}  // namespace flockd
