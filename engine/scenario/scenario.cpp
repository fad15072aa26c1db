#include "engine/scenario/scenario.h"

#include <algorithm>
#include <filesystem>

#include "common/error.h"
#include "common/files.h"
#include "engine/scenario/key.h"
#include "engine/scenario/named_files.h"
#include "engine/scenario/plan.h"
#include "engine/scenario/variables.h"

namespace flockd {
namespace {

struct Shipped {
  std::string_view name, text;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the build decides its length
constexpr Shipped kShipped[] = {
#include "shipped_scenarios.inc"
};

}  // namespace

Json loadScenario(const std::string& file_or_name, const std::vector<std::string>& assignments,
                  const Amendment& amend) {
  if (file_or_name.empty()) return completeScenario(Json::object(), assignments, "", amend);
  const bool is_file = namesFile(file_or_name);
  const std::string text = is_file ? readFile(file_or_name, kLargestScenarioFileBytes) : "";
  Json shipped = is_file ? Json() : shippedScenario(file_or_name);
  try {
    return completeScenario(is_file ? parseJson(text) : std::move(shipped), assignments,
                            std::filesystem::path(file_or_name).parent_path(), amend);
  } catch (const InputError& error) {
    throw error.within(file_or_name);
  }
}

Json completeScenario(Json scenario, const std::vector<std::string>& assignments,
                      const std::string& folder, const Amendment& amend) {
  for (const std::string& assignment : assignments) {
    const auto [key, value] = parseAssignment(assignment);
    setKey(scenario, key, value);
  }
  if (amend) amend(scenario);
  readNamedFiles(scenario, filesIn(folder));
  readNamedScenarios(scenario, shippedScenario);
  checkScenario(scenario);
  return scenario;
}

Settings settingsOf(const Json& scenario) { return Plan::read(scenario).settings(); }

uint64_t seedOf(const Json& scenario) {
  const Json seed = scenario.value("seed", Json());
  const KeyFacts& key = *lookUpKey("seed", false, "");
  if (seed.is_string()) return valueWithNumbers(seed, key.field, readVariables(scenario), "seed");
  return seed.is_null() ? *key.fallback : seed;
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
