#include "engine/lab/experiment/missing_state.h"

#include <algorithm>

#include "common/json.h"

namespace flockd {

std::vector<std::string> missingState(const Json& scenario, const Agents& read,
                                      const World& world) {
  const Settings& settings = world.settings();
  const Json timeline = scenario.value("timeline", Json());
  const Json monitors = scenario.value("monitors", Json());
  const auto has_begun = [&](const Json& entry) {
    const Json first = entry.value("tick", entry.value("every", Json(0)));
    return first.is_string() || first <= world.tick();
  };
  const auto acts = [](const Json& monitor) { return monitor.contains("then"); };
  const auto counts = [](const Json& monitor) { return monitor.value("for", Json(1)) != 1; };
  bool things_expire = false;
  forEachKind(
      [&](const char* /*kind*/, const auto& things) {
        for (const Thing& thing : things) things_expire |= thing.lifetime.has_value();
      },
      settings.scenery);

  std::vector<std::string> missing;
  const auto note = [&](bool lacking, const char* what) {
    if (lacking) missing.emplace_back(what);
  };
  note(std::any_of(timeline.begin(), timeline.end(), has_begun), "what the timeline has done");
  note(std::any_of(monitors.begin(), monitors.end(), acts), "what the monitors have done");
  note(std::any_of(monitors.begin(), monitors.end(), counts), "how long the monitors have held");
  note(settings.sensing.delay_ticks > 0, "the delayed reports");
  note(!settings.scenery.food.empty(), "how much food is left");
  note(!settings.scenery.sources.empty(), "what the sources have released");
  note(std::ranges::any_of(settings.species,
                           [](const Species& one) {
                             return one.hasRoute() && factsOf(one.law).reads("weights.queue");
                           }),
       "the recent queues of people");
  note(things_expire, "the ages of things that have a lifetime");
  const auto lacks = [&](auto column) {
    const auto uses = [&](const Agents* table) { return !(table->*column).empty(); };
    return (read.*column).empty() && std::ranges::any_of(world.tables(), uses);
  };
  note(lacks(&Agents::energy), "the column 'energy'");
  note(lacks(&Agents::waypoint), "the column 'waypoint'");
  note(lacks(&Agents::party), "the column 'party'");
  // Ids are never used twice, and they key the random numbers.
  note(world.progress().next_id < settings.count() && !timeline.empty(), "the next free id");
  return missing;
}

}  // namespace flockd
