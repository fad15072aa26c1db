#include "engine/control/formula_faults.h"

#include <fmt/core.h>

#include "common/json.h"

namespace flockd {
namespace {

struct FaultWords {
  std::string key;
  const char* remedy;
};

FaultWords wordsFor(size_t formula, const Settings& settings, const Species& species) {
  const auto of_state = [&](size_t first, const char* part) {
    return fmt::format("formula.state.{}.{}", settings.states[formula - first].name, part);
  };
  if (formula >= kStartFormulas) return {of_state(kStartFormulas, "start"), "0 is used instead"};
  if (formula >= kUpdateFormulas)
    return {of_state(kUpdateFormulas, "update"), "the state stays as it was"};
  const char* key = formula == kForceFormula   ? "force"
                    : species.formula.velocity ? "formula.velocity"
                                               : "formula.acceleration";
  return {key, "the result is ignored"};
}

}  // namespace

std::vector<Json> FaultReporter::newFaults(const World& world) {
  std::vector<Json> events;
  const Faults& faults = world.faults();
  for (size_t formula = 0; formula < faults.size(); ++formula) {
    const Fault& fault = faults[formula];
    if (fault.count == 0 || is_told_[formula]) continue;
    const Species& species = world.settings().species[fault.species()];
    const auto [key, remedy] = wordsFor(formula, world.settings(), species);
    events.push_back(
        {{"event", "formula_fault"},
         {"tick", world.tick()},
         {"key", key},
         {"agent_id", fault.id()},
         {"count", fault.count},
         {"message",
          fmt::format("'{}' is not finite at tick {} for agent {} of the species '{}'{}, for "
                      "example after a division by zero or an overflow. Where that happens, {}",
                      key, world.tick(), fault.id(), species.name,
                      fault.count > 1 ? fmt::format(" and {} more", fault.count - 1) : "",
                      remedy)}});
    is_told_[formula] = true;
  }
  return events;
}

}  // namespace flockd
