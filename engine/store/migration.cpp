#include "engine/store/migration.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "common/error.h"
#include "common/json.h"
#include "engine/scenario/named_files.h"

namespace flockd {
namespace {

using Texts = std::map<std::string_view, std::string_view>;

std::string fileOfModel1(const std::string& name) {
  static const Texts kFiles{
#include "released_data.inc"
  };
  return std::string(kFiles.at(std::filesystem::path(name).filename().native()));
}

Json scenarioOfModel1(const std::string& name) {
  static const Texts kScenarios{
#include "released_scenarios.inc"
  };
  if (!kScenarios.contains(name)) throw unknownName("scenario", name, {});
  Json scenario = parseJson(kScenarios.at(name));
  readNamedFiles(scenario, fileOfModel1);
  return scenario;
}

// Under model 1 an agent's values could become NaN. Such an agent now stands still, with no energy.
void zeroWhatIsNoNumber(Agents& agents) {
  forEachColumn(
      [](const char* /*name*/, auto& column) {
        for (auto& value : column) value = std::isfinite(value) ? value : 0;
      },
      agents);
}

}  // namespace

void requireKnownModel(uint64_t model) {
  if (model <= kModelVersion) return;
  throw InputError("newer_format",
                   fmt::format("made by model {}, from a newer flockd; this one has model {}",
                               model, kModelVersion));
}

void migrate(Json& scenario_or_command, uint32_t model) {
  if (model < 2) readNamedScenarios(scenario_or_command, scenarioOfModel1);
}

void migrate(Checkpoint& checkpoint, uint32_t model) {
  requireKnownModel(model);
  if (model == kModelVersion) return;
  Json run = parseJson(checkpoint.run, kMaxWrittenJsonDepth);
  migrate(run, model);
  checkpoint.run = toText(run);
  zeroWhatIsNoNumber(checkpoint.agents);
  for (std::shared_ptr<const Agents>& old : checkpoint.past) {
    const auto table = std::make_shared<Agents>(*old);
    zeroWhatIsNoNumber(*table);
    old = table;
  }
}

}  // namespace flockd
